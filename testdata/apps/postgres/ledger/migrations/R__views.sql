CREATE OR REPLACE VIEW ledger.statement_lines WITH (security_invoker = true) AS
SELECT e.account_id, t.booked, t.memo, ledger.signed(e.side, e.amount) AS amount
FROM ledger.entries e JOIN ledger.transfers t ON t.id = e.transfer_id;

CREATE OR REPLACE RECURSIVE VIEW ledger.months (month) AS
SELECT date '2024-01-01' UNION ALL SELECT (month + interval '1 month')::date FROM months WHERE month < current_date;

CREATE OR REPLACE VIEW ledger.open_holds AS SELECT id, account_id, amount FROM ledger.holds WHERE NOT released;
CREATE OR REPLACE FUNCTION ledger.close_hold() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE ledger.holds h SET released = true WHERE h.id = OLD.id;
    RETURN OLD;
END $$;
CREATE OR REPLACE TRIGGER close INSTEAD OF DELETE ON ledger.open_holds FOR EACH ROW EXECUTE FUNCTION ledger.close_hold();
