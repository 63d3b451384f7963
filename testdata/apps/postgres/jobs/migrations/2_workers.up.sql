CREATE EXTENSION IF NOT EXISTS pgcrypto;

CREATE TABLE worker (
    id        uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    host      inet NOT NULL,
    queues    text[] NOT NULL,
    api_token bytea NOT NULL DEFAULT gen_random_bytes(32),
    seen_at   timestamptz NOT NULL DEFAULT now()
);
CREATE UNLOGGED TABLE leader (
    name       text PRIMARY KEY DEFAULT 'default',
    worker_id  uuid NOT NULL REFERENCES worker ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);
CREATE TABLE webhook_secret (queue text PRIMARY KEY, secret text NOT NULL);

ALTER TABLE job ADD COLUMN worker_id uuid REFERENCES worker (id) ON DELETE SET NULL, DROP COLUMN legacy_host;
ALTER TYPE job_state ADD VALUE IF NOT EXISTS 'cancelled' AFTER 'completed';
