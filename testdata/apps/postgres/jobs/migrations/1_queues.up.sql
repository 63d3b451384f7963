BEGIN;

CREATE TYPE job_state AS ENUM ('available', 'running', 'retryable', 'completed', 'discarded');

CREATE TABLE queues (
    name       text PRIMARY KEY CHECK (char_length(name) BETWEEN 1 AND 127),
    metadata   jsonb NOT NULL DEFAULT '{}'::jsonb,
    paused_at  timestamptz,
    updated_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE job (
    id           bigserial PRIMARY KEY,
    state        job_state NOT NULL DEFAULT 'available',
    kind         text NOT NULL,
    queue        text NOT NULL REFERENCES queues (name) ON UPDATE CASCADE,
    args         jsonb NOT NULL,
    attempt      smallint NOT NULL DEFAULT 0,
    max_attempts smallint NOT NULL DEFAULT 25,
    priority     smallint NOT NULL DEFAULT 1,
    errors       jsonb[],
    labels       varchar(255)[] NOT NULL DEFAULT '{}',
    run_at       timestamptz NOT NULL DEFAULT now(),
    started_at   timestamptz,
    finished_at  timestamptz,
    legacy_host  text
);
CREATE INDEX job_fetch ON job USING btree (state, queue, priority, run_at, id);

COMMIT;
