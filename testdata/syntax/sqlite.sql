SELECT "a", `b`, [c], t.'s', 't'.*, 'main'.'t'.a, main.t.b, 1 'x', 2 AS 'y', 3 "z" FROM 'main'.[t]
SELECT x'0a', X'', 0xFF, 1.e2, 1E+2, ?, ?5, $1, :name, @name, $x::y(z) FROM t
SELECT a == b, a IS b, a IS NOT c, a IS DISTINCT FROM b, a IS NOT DISTINCT FROM c, a ISNULL, b NOTNULL, c NOT NULL FROM t
SELECT s || s, s -> 'x', s ->> a, s COLLATE nocase, s COLLATE 'binary' = s FROM t
SELECT s GLOB s, s NOT GLOB 'x', s MATCH s, s NOT REGEXP s, like(s, s), glob(s, s), replace(s, s, s) FROM t
SELECT a IN (), a IN v, a IN v(), a NOT IN main.v, a IN (VALUES (b)), a IN (WITH x AS (SELECT 1) SELECT * FROM x), a IN json_each(s) FROM t
SELECT a = NOT b, a + NOT b, - - a, a ISNULL + b, a IN (1) * c FROM t
SELECT CAST(a AS), CAST(b AS unsigned big int), CAST(c AS varchar(+1, -2.5)), CAST(a AS "x" 'y') FROM t
SELECT count(), count(*) FILTER (WHERE a), sum(b) FILTER (WHERE c) OVER (), "abs"(a), iif(a, b, c) FROM t
SELECT sum(a) OVER (ORDER BY b NULLS FIRST ROWS CURRENT ROW EXCLUDE CURRENT ROW), sum(a) OVER (ROWS 1 + 1 PRECEDING EXCLUDE GROUP) FROM t
SELECT a window, count(*) filter, count(*) over FROM t window
SELECT a FROM t HAVING b ORDER BY a COLLATE nocase DESC NULLS LAST LIMIT 1, (SELECT d FROM u)
SELECT 1 FROM t INDEXED BY i, u NOT INDEXED, v AS x NOT INDEXED
SELECT 1 FROM t, u ON b = d, v USING (e)
SELECT 1 FROM t LEFT JOIN u LEFT RIGHT JOIN v OUTER LEFT NATURAL JOIN t x CROSS JOIN u y ON y.d
SELECT 1 FROM (t), (u) x, (v y, t z) w, ((u))
SELECT 1 FROM t, json_each(s) AS j, main.json_tree(s, '$') k, pragma_table_list()
SELECT * FROM (SELECT 1), (VALUES (1), (2)) x
VALUES (1) UNION SELECT b FROM t UNION VALUES (2)
WITH x AS MATERIALIZED (SELECT b FROM t), y AS NOT MATERIALIZED (VALUES (1)) SELECT 1 FROM x, y
WITH x AS (SELECT d FROM u) INSERT INTO main.t AS y (a) SELECT 1 FROM x
INSERT OR IGNORE INTO t DEFAULT VALUES RETURNING a
INSERT OR ROLLBACK INTO t (a) VALUES (1) ON CONFLICT DO NOTHING
INSERT OR FAIL INTO t (a) VALUES (1) ON CONFLICT (a COLLATE binary DESC) WHERE b DO UPDATE SET b = excluded.c WHERE c ON CONFLICT DO UPDATE SET (b, c) = (1, a)
INSERT INTO t (a) SELECT d FROM u WHERE true ON CONFLICT (a) DO NOTHING RETURNING *
REPLACE INTO t (a) VALUES (1)
UPDATE OR REPLACE main.t AS x INDEXED BY i SET (a, b) = (SELECT 1, d FROM u), c == 1 FROM u JOIN v ON d = e WHERE b = d
UPDATE OR ABORT t NOT INDEXED SET a = 1 WHERE b RETURNING c ORDER BY a LIMIT 1 OFFSET 1
DELETE FROM main.t AS x INDEXED BY i WHERE a RETURNING b y LIMIT 1
