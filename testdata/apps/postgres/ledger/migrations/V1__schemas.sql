CREATE SCHEMA IF NOT EXISTS ledger;
CREATE SCHEMA audit;
CREATE SCHEMA vault CREATE TABLE keys (id int PRIMARY KEY, material bytea);
CREATE EXTENSION btree_gist WITH SCHEMA public;
SET search_path TO ledger, public;

CREATE TYPE side AS ENUM ('debit', 'credit');
CREATE DOMAIN currency AS char(3) NOT NULL CHECK (VALUE ~ '^[A-Z]{3}$');

CREATE TABLE parties (id bigserial PRIMARY KEY, name text NOT NULL, tax_id text);
CREATE TABLE accounts (
    id       bigserial PRIMARY KEY,
    party_id bigint REFERENCES parties,
    code     text NOT NULL,
    currency currency,
    balance  numeric(20, 4) NOT NULL DEFAULT 0,
    version  int NOT NULL DEFAULT 0,
    UNIQUE NULLS NOT DISTINCT (party_id, code)
);
CREATE TABLE transfers (id uuid PRIMARY KEY, reference text UNIQUE, memo text, booked date NOT NULL DEFAULT current_date);
CREATE TABLE entries (
    transfer_id uuid NOT NULL REFERENCES transfers,
    account_id  bigint NOT NULL REFERENCES accounts,
    side        side NOT NULL,
    amount      numeric(20, 4) NOT NULL,
    at          timestamptz NOT NULL DEFAULT now()
) PARTITION BY HASH (account_id);
CREATE TABLE entries_0 PARTITION OF entries FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE entries_1 PARTITION OF entries FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE public.rates (
    currency currency, rate numeric NOT NULL, valid tstzrange NOT NULL,
    EXCLUDE USING gist (currency WITH =, valid WITH &&)
);
RESET search_path;
