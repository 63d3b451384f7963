CREATE TABLE users (
    id            serial PRIMARY KEY,
    email         text NOT NULL,
    password_hash text,
    hash_length   integer GENERATED ALWAYS AS (length(password_hash)) STORED
);
CREATE TABLE orders (
    id        serial PRIMARY KEY,
    tenant_id text NOT NULL,
    user_id   integer REFERENCES users,
    status    text NOT NULL,
    total     numeric
);
CREATE TABLE secrets (name text, value text);
CREATE VIEW logins AS SELECT id, email, password_hash AS credential FROM users;
CREATE VIEW keys AS SELECT value FROM secrets;
CREATE VIEW directory AS SELECT id, email FROM users WHERE id > 0;
