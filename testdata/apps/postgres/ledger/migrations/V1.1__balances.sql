ALTER TABLE rates SET SCHEMA ledger;

CREATE FUNCTION ledger.signed(side ledger.side, amount numeric) RETURNS numeric LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT CASE side WHEN 'debit' THEN amount ELSE -amount END;
END;

CREATE FUNCTION ledger.apply_entries() RETURNS trigger LANGUAGE plpgsql SET search_path = ledger AS $$
#variable_conflict use_column
<<outer_block>>
DECLARE
    touched CONSTANT bigint[] := ARRAY(SELECT DISTINCT account_id FROM added);
    one     bigint;
    changed int;
BEGIN
    FOREACH one IN ARRAY touched LOOP
        UPDATE accounts SET balance = balance + (SELECT sum(signed(side, amount)) FROM added WHERE account_id = one)
        WHERE id = outer_block.one;
        GET DIAGNOSTICS changed = ROW_COUNT;
        ASSERT changed = 1, 'no account ' || one;
    END LOOP;
    PERFORM 1 FROM added GROUP BY transfer_id HAVING sum(signed(side, amount)) <> 0;
    IF FOUND THEN RAISE 'unbalanced transfer'; END IF;
    RETURN NULL;
END outer_block;
$$;
CREATE TRIGGER apply AFTER INSERT ON ledger.entries REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION ledger.apply_entries();
