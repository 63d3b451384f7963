CREATE TABLE ledger.holds (
    id int GENERATED ALWAYS AS IDENTITY (START WITH 100), account_id bigint REFERENCES ledger.accounts,
    amount numeric, during daterange, released boolean DEFAULT false
);
CREATE FUNCTION ledger.multiply(a numeric, b numeric) RETURNS numeric AS 'SELECT a * b' LANGUAGE sql STRICT;
CREATE AGGREGATE ledger.product(numeric) (SFUNC = ledger.multiply, STYPE = numeric, INITCOND = '1');
CREATE FUNCTION public.roughly(numeric, numeric) RETURNS boolean AS 'SELECT abs($1 - $2) < 0.005' LANGUAGE sql;
CREATE OPERATOR public.=~= (LEFTARG = numeric, RIGHTARG = numeric, FUNCTION = roughly);

CREATE FUNCTION ledger.release_hold(hold int) RETURNS ledger.holds LANGUAGE sql AS $$
    UPDATE ledger.holds SET released = true WHERE id = hold RETURNING *;
$$;
CREATE FUNCTION ledger.total(VARIADIC ids bigint[]) RETURNS numeric LANGUAGE sql AS $$
    SELECT sum(balance) FROM ledger.accounts WHERE id = ANY (ids);
$$;
