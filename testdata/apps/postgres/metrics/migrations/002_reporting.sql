-- +migrate Up
ALTER TABLE events ADD COLUMN country char(2);
ALTER TYPE counters ADD ATTRIBUTE bounces bigint CASCADE;
ALTER TABLE events_other ALTER COLUMN data SET STORAGE EXTERNAL, SET (autovacuum_enabled = false);

-- +migrate StatementBegin
DO $$
DECLARE
    year int;
BEGIN
    FOR year IN 2024..2026 LOOP
        EXECUTE format('CREATE TABLE IF NOT EXISTS events_big_%s PARTITION OF events_big FOR VALUES FROM (%L) TO (%L)',
                       year, make_date(year, 1, 1), make_date(year + 1, 1, 1));
    END LOOP;
END $$;
-- +migrate StatementEnd

CREATE VIEW reporting.raw AS SELECT * FROM events;
CREATE VIEW reporting.pageviews AS
SELECT site_id, visitor, time, device, country, duration, split_part(url, '?', 1) AS path, substring(referrer from '//([^/]+)') AS source
FROM reporting.raw WHERE type = 'pageview';
CREATE MATERIALIZED VIEW reporting.visits AS
SELECT site_id, visitor, time::date AS day, count(*) AS pages, (array_agg(path ORDER BY time))[1] AS entry, max(time) - min(time) AS length
FROM reporting.pageviews GROUP BY 1, 2, 3;
ALTER VIEW reporting.pageviews RENAME COLUMN source TO referring_host;
CREATE FUNCTION reporting.days(first date, last date DEFAULT current_date) RETURNS SETOF date LANGUAGE sql AS
$$ SELECT generate_series(first, last, '1 day')::date $$;
CREATE FUNCTION reporting.ratio(part bigint, whole bigint) RETURNS numeric RETURN round(100.0 * part / nullif(whole, 0), 1);
REFRESH MATERIALIZED VIEW reporting.visits;
ANALYZE events;
