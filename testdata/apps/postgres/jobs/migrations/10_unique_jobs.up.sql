ALTER TABLE job ADD COLUMN IF NOT EXISTS fingerprint bytea, ADD COLUMN IF NOT EXISTS weekdays bit(7);
ALTER TABLE job ALTER COLUMN tags TYPE text[];

CREATE OR REPLACE FUNCTION is_pending(state job_state) RETURNS boolean LANGUAGE SQL IMMUTABLE AS $$
    SELECT state < 'completed';
$$;
CREATE UNIQUE INDEX job_unique ON job (fingerprint) WHERE is_pending(state);

CREATE FUNCTION backoff(attempt integer, base interval DEFAULT '1 second') RETURNS interval
    LANGUAGE sql IMMUTABLE RETURN base * power(attempt, 4);

CREATE FUNCTION due_jobs(wanted text, most integer) RETURNS SETOF job LANGUAGE sql STABLE AS
'SELECT * FROM job WHERE queue = wanted AND state = ''available'' ORDER BY priority, run_at LIMIT most';

CREATE TABLE job_dependency (
    job_id   bigint REFERENCES job ON DELETE CASCADE,
    needs_id bigint REFERENCES job ON DELETE CASCADE,
    PRIMARY KEY (job_id, needs_id)
);
CREATE TABLE job_archive AS SELECT id, kind, queue, args, finished_at FROM job WITH NO DATA;

CREATE VIEW queue_depth AS
SELECT q.name, count(j.id) FILTER (WHERE j.state = 'available') AS waiting, min(j.run_at) AS oldest
FROM queue q LEFT JOIN job j ON j.queue = q.name GROUP BY q.name;

INSERT INTO queue (name) VALUES ('default') ON CONFLICT DO NOTHING;
