-- name: GetAccount :one
SELECT a.*, p.name FROM ledger.accounts a JOIN ledger.parties p ON p.id = a.party_id WHERE a.id = $1;

-- name: LockAccounts :many
SELECT a.id, a.balance, p.name FROM ledger.accounts a JOIN ledger.parties p ON p.id = a.party_id
WHERE a.id IN ($1, $2) ORDER BY a.id FOR UPDATE OF a;

-- name: OpenAccount :one
INSERT INTO ledger.accounts (party_id, code, currency) VALUES ($1, $2, $3::ledger.currency)
ON CONFLICT (party_id, code) DO UPDATE SET version = accounts.version + 1 RETURNING id, ledger.accounts.version;

-- name: RecodeAccount :execrows
UPDATE ONLY ledger.accounts SET code = $3, version = version + 1 WHERE id = $1 AND version = $2;

-- name: CreateTransfer :exec
INSERT INTO ledger.transfers (id, reference, memo) VALUES ($1, $2, $3);

-- name: Post :execrows
INSERT INTO ledger.entries (transfer_id, account_id, side, amount)
SELECT $1, account, side, amount FROM unnest($2::bigint[], $3::ledger.side[], $4::numeric[]) AS e (account, side, amount);

-- name: Reverse :execrows
INSERT INTO ledger.entries (transfer_id, account_id, side, amount)
SELECT $2, account_id, (CASE side WHEN 'debit' THEN 'credit' ELSE 'debit' END)::ledger.side, amount
FROM ledger.entries WHERE transfer_id = $1;

-- name: EditMemo :exec
UPDATE ledger.transfers SET memo = concat_ws(E'\n', memo, $2::text) WHERE id = $1;

-- name: Statement :many
SELECT booked, memo, amount, sum(amount) OVER (ORDER BY booked ROWS UNBOUNDED PRECEDING) AS running
FROM ledger.statement_lines WHERE account_id = $1 AND booked <@ daterange($2, $3, '[]');

-- name: TrialBalance :many
SELECT a.code, sum(e.amount) FILTER (WHERE e.side = 'debit') AS debit, sum(e.amount) FILTER (WHERE e.side = 'credit') AS credit
FROM ledger.accounts a LEFT JOIN ledger.entries e ON e.account_id = a.id GROUP BY CUBE (a.code) ORDER BY a.code NULLS LAST;

-- name: Drift :many
SELECT id, balance, posted FROM ledger.accounts
NATURAL JOIN (SELECT account_id AS id, sum(ledger.signed(side, amount)) AS posted FROM ledger.entries GROUP BY 1) sums
WHERE NOT (balance =~= posted);

-- name: Monthly :many
SELECT m.month, to_char(coalesce(sum(l.amount), 0), 'FM999G999D00') FROM ledger.months m
LEFT JOIN ledger.statement_lines l ON (l.booked, l.booked) OVERLAPS (m.month, interval '1 month') GROUP BY m.month;

-- name: Hourly :many
SELECT date_bin('15 minutes', at, timestamptz '2024-01-01') AS slot, count(*) FROM ledger.entries_0 GROUP BY slot;

-- name: Total :one
SELECT ledger.total(VARIADIC $1::bigint[]) AS chosen, ledger.total(1, 2, 3) AS system;

-- name: RateAt :one
SELECT rate, lower(valid) AS since, upper_inf(valid) AS current FROM ledger.rates WHERE currency = $1 AND valid @> $2::timestamptz;

-- name: Compounded :many
SELECT currency, ledger.product(rate), range_agg(valid), exp(avg(ln(rate))) FROM ledger.rates GROUP BY currency;

-- name: ReplaceRate :exec
WITH closed AS (
    UPDATE ledger.rates SET valid = tstzrange(lower(valid), now()) WHERE currency = $1 AND upper_inf(valid) RETURNING currency
)
INSERT INTO ledger.rates SELECT currency, $2, tstzrange(now(), NULL) FROM closed;

-- name: Converted :many
SELECT a.id, trunc(a.balance * r.rate, 2), sign(a.balance), @ a.balance AS size FROM ledger.accounts a
JOIN ledger.rates r USING (currency) AS shared WHERE r.valid @> statement_timestamp() AND shared.currency <> 'EUR';

-- name: Hold :one
INSERT INTO ledger.holds (account_id, amount, during) VALUES ($1, $2, daterange(current_date, current_date + 7)) RETURNING id;

-- name: BlankHold :one
INSERT INTO ledger.holds DEFAULT VALUES RETURNING id;

-- name: ReleaseHold :exec
SELECT id, amount FROM ledger.release_hold($1);

-- name: CloseHolds :execrows
DELETE FROM ledger.open_holds WHERE account_id = $1;

-- name: Available :one
SELECT balance - coalesce((SELECT sum(amount) FROM ledger.open_holds h WHERE h.account_id = accounts.id), 0) AS available
FROM ledger.accounts WHERE id = $1;

-- name: Changes :many
SELECT at, note, actor, tableoid FROM audit.changes WHERE at > $1 ORDER BY at;

-- name: MemoHistory :many
SELECT c.*, lead(old_memo, 1, t.memo) OVER (ORDER BY at) AS became
FROM audit.transfer_changes c JOIN ledger.transfers t ON t.id = c.transfer_id WHERE t.reference = $1;

-- name: Largest :many
SELECT * FROM (SELECT e.*, dense_rank() OVER (PARTITION BY account_id ORDER BY amount DESC) AS place FROM ledger.entries e) ranked
WHERE place <= $1;

-- name: Checksum :one
SELECT encode(sha256(convert_to(string_agg(format('%s:%s', account_id, amount), ',' ORDER BY at), 'UTF8')), 'base64'),
       bit_xor(hashtext(transfer_id::text)), every(amount > 0)
FROM ledger.entries;

-- name: SharedParties :many
SELECT party_id FROM ledger.accounts WHERE currency = $1 INTERSECT SELECT party_id FROM ledger.accounts WHERE currency = $2;
