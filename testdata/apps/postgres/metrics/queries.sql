-- name: Track :exec
INSERT INTO events (site_id, visitor, time, type, url, device, data) VALUES ($1, $2, now(), $3, $4, $5, $6);

-- name: TrackMany :execrows
INSERT INTO events (site_id, visitor, time, type)
SELECT $1, (e ->> 'visitor')::uuid, to_timestamp((e -> 'at')::float8), e ->> 'type' FROM jsonb_array_elements($2) AS e;

-- name: Forget :execrows
DELETE FROM events WHERE site_id = $1 AND visitor = $2;

-- name: Timeline :many
SELECT day, count(v.visitor) AS visitors, reporting.ratio(count(*) FILTER (WHERE pages = 1), count(v.visitor)) AS bounce_rate
FROM reporting.days($2) AS day LEFT JOIN reporting.visits v USING (day) WHERE site_id = $1 OR site_id IS NULL GROUP BY day;

-- name: Days :many
SELECT days, to_char(days, 'Dy') FROM reporting.days($1, last => $2);

-- name: LocalBuckets :many
SELECT date_trunc($2, time, s.zone) AS bucket, count(DISTINCT visitor) FROM reporting.pageviews JOIN sites s ON s.id = site_id WHERE domain = $1 GROUP BY bucket;

-- name: TopPages :many
SELECT path, count(*) AS views, round(avg(duration)::numeric, 1), percent_rank() OVER (ORDER BY count(*)) FROM reporting.pageviews
WHERE site_id = $1 AND time <@ tstzrange($2, $3) GROUP BY path ORDER BY views DESC, path LIMIT least($4::int, 100);

-- name: Sources :many
SELECT coalesce(referring_host, '(direct)') AS source, count(*) FROM reporting.pageviews GROUP BY source;

-- name: Breakdown :many
SELECT CASE $1::text WHEN 'device' THEN device::text WHEN 'country' THEN country END AS key, count(*) FROM reporting.raw GROUP BY 1;

-- name: Dimensions :many
SELECT d.name, d.value, count(*) FROM events e, LATERAL (VALUES ('device', e.device::text), ('country', e.country)) d (name, value) GROUP BY DISTINCT ROLLUP (d.name, d.value);

-- name: Compare :one
WITH this AS (SELECT count(*) n FROM events WHERE time >= $1), previous AS (SELECT count(*) n FROM events WHERE time < $1)
SELECT this.n, previous.n AS before, reporting.ratio(this.n - previous.n, previous.n) AS change FROM this, previous;

-- name: Funnel :many
SELECT step.n, step.path, count(DISTINCT p.visitor), first_value(count(DISTINCT p.visitor)) OVER (ORDER BY step.n)
FROM goals g, unnest(g.steps) WITH ORDINALITY step (path, n) LEFT JOIN reporting.pageviews p ON p.path LIKE step.path WHERE g.id = $1 GROUP BY 1, 2;

-- name: Retention :many
SELECT date_trunc('week', first_seen)::date AS cohort, (day - first_seen) / 7 AS week, count(DISTINCT v.id)
FROM visitors v JOIN reporting.visits ON visitor = v.id GROUP BY 1, 2;

-- name: Journeys :many
SELECT path, next, count(*) FROM (SELECT path, lead(path) OVER (PARTITION BY visitor ORDER BY time) AS next FROM reporting.pageviews) steps WHERE next NOTNULL GROUP BY (path, next);

-- name: Durations :one
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY duration) AS median, var_samp(duration), corr(duration, length(url)),
       regr_slope(duration, extract(epoch FROM time)), rank($1::real) WITHIN GROUP (ORDER BY duration)
FROM events_big;

-- name: Smoothed :many
SELECT day, avg(count(*)) OVER (ORDER BY day GROUPS BETWEEN $1 PRECEDING AND $1 FOLLOWING EXCLUDE CURRENT ROW) FROM reporting.visits GROUP BY day;

-- name: Properties :many
SELECT p.key, array_agg(DISTINCT p.value) FROM events_other, jsonb_each_text(data) p WHERE data ? $1 AND jsonb_typeof(data) = 'object' GROUP BY p.key;

-- name: Purchases :one
SELECT sum(amount::numeric) FROM events, jsonb_path_query(data, '$.items[*].price') amount WHERE jsonb_path_exists(data, '$.paid ? (@ == $wanted)', jsonb_build_object('wanted', true));

-- name: Campaigns :many
SELECT split_part(pair, '=', 2) AS campaign, count(*) FROM events, string_to_table(split_part(url, '?', 2), '&') pair WHERE starts_with(pair, 'campaign=') GROUP BY 1;

-- name: Nearby :many
SELECT id FROM visitors WHERE earth_box(ll_to_earth($1, $2), 5000) @> ll_to_earth(latitude, longitude) ORDER BY point(longitude, latitude) <@> point($2, $1);

-- name: Distance :many
SELECT id, 6371 * acos(cos(radians($1)) * cos(radians(latitude)) + sin(radians($1)) * sin(radians(latitude))) AS km, |/ abs(latitude), 2 ^ 3, 5 & 3 << 1 FROM visitors;

-- name: RollUp :execrows
INSERT INTO rollups AS r (site_id, day, path, totals)
SELECT site_id, time::date, path, (count(*), count(DISTINCT visitor), 0)::counters FROM reporting.pageviews WHERE time >= $1 GROUP BY 1, 2, 3
ON CONFLICT (site_id, day, path) DO UPDATE SET totals.views = (r.totals).views + (excluded.totals).views;

-- name: BumpHour :exec
UPDATE rollups SET hours[$4] = hours[$4] + 1 WHERE ROW (site_id, day, path) = ROW ($1, $2, $3);

-- name: Totals :many
SELECT day, sum((totals).views) AS views, sum((totals).bounces) / (SELECT b.views FROM reporting.baseline b) FROM rollups GROUP BY day;

-- name: IsBlocked :one
SELECT $2::inet << ANY (blocked) AS blocked, family($2), masklen(network($2)) FROM sites WHERE domain = $1;

-- name: AddSite :one
INSERT INTO sites (domain) VALUES (regexp_replace($1, '^www\.', '')) ON CONFLICT (domain COLLATE plain) DO NOTHING RETURNING *;

-- name: RemoveSite :exec
DELETE FROM ONLY sites WHERE sites.id = $1;

-- name: SetGoal :exec
UPDATE goals SET good = score_range($2, $3), worth = $4::numeric::money, steps = string_to_array($5, ' ') WHERE id = $1;

-- name: Goals :many
SELECT g.*, isempty(good), s.domain FROM goals AS g JOIN sites AS s ON s.id = g.site_id ORDER BY s.domain, g;

-- name: Devices :many
SELECT d, enum_first(d) = d AS is_first, int4(n), float8(n) / 2, text(n) FROM unnest(enum_range('phone'::device, NULL)) WITH ORDINALITY t (d, n);

-- name: RecentOfBigSite :many
SELECT time, type FROM events_big_old ORDER BY time DESC LIMIT 10;
