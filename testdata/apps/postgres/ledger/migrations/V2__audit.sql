CREATE TABLE audit.changes (at timestamptz NOT NULL DEFAULT now(), note text);
CREATE TABLE audit.transfer_changes (transfer_id uuid, old_memo text) INHERITS (audit.changes);
CREATE RULE keep_memo AS ON UPDATE TO ledger.transfers WHERE old.memo IS DISTINCT FROM new.memo DO ALSO (
    INSERT INTO audit.transfer_changes (transfer_id, old_memo) VALUES (old.id, old.memo);
    INSERT INTO audit.changes (note) VALUES ('memo changed')
);
ALTER TABLE audit.changes ADD COLUMN actor name DEFAULT current_user;

ALTER TABLE ledger.accounts ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON ledger.accounts USING (party_id = current_setting('app.party', true)::bigint);
GRANT USAGE ON SCHEMA ledger TO PUBLIC;
ALTER DEFAULT PRIVILEGES IN SCHEMA ledger GRANT SELECT ON TABLES TO PUBLIC;
