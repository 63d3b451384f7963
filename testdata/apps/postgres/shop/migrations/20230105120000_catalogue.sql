-- +goose Up
CREATE EXTENSION IF NOT EXISTS citext;
CREATE EXTENSION IF NOT EXISTS pg_trgm;
CREATE EXTENSION IF NOT EXISTS ltree;
CREATE EXTENSION IF NOT EXISTS hstore;
CREATE EXTENSION IF NOT EXISTS "uuid-ossp";

CREATE DOMAIN cents AS bigint CHECK (VALUE >= 0);
CREATE TYPE dimensions AS (width numeric, height numeric, depth numeric);

CREATE TABLE categories (id serial PRIMARY KEY, parent_id int REFERENCES categories, name text NOT NULL, path ltree);
CREATE TABLE products (
    id          uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    category_id int REFERENCES categories (id),
    sku         citext NOT NULL UNIQUE,
    title       text NOT NULL,
    description text,
    price       cents NOT NULL,
    size        dimensions,
    attributes  hstore NOT NULL DEFAULT '',
    search      tsvector GENERATED ALWAYS AS (
        setweight(to_tsvector('english', title), 'A') || to_tsvector('english', coalesce(description, ''))) STORED,
    updated_at  timestamp(3) with time zone NOT NULL DEFAULT CURRENT_TIMESTAMP,
    deleted_at  timestamptz
);
CREATE INDEX ON products USING gin (title gin_trgm_ops);
COMMENT ON COLUMN products.price IS 'Before tax; never negative';

CREATE TABLE stock (
    product_id uuid REFERENCES products ON DELETE CASCADE,
    warehouse  char(3),
    on_hand    int NOT NULL DEFAULT 0,
    reserved   int NOT NULL DEFAULT 0,
    available  int GENERATED ALWAYS AS (on_hand - reserved) STORED,
    PRIMARY KEY (product_id, warehouse)
);

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION touch() RETURNS TRIGGER LANGUAGE 'plpgsql' AS $body$
BEGIN
    NEW.updated_at = now();
    RETURN NEW;
END $body$;
-- +goose StatementEnd
CREATE TRIGGER touch BEFORE UPDATE ON products FOR EACH ROW WHEN (OLD.price <> NEW.price) EXECUTE FUNCTION touch();

-- +goose Down
DROP TABLE stock, products, categories;
