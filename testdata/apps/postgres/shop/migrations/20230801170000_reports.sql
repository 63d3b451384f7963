-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE reviews (
    product_id uuid REFERENCES products ON DELETE CASCADE, customer_id bigint REFERENCES customers,
    stars smallint NOT NULL, body text, PRIMARY KEY (product_id, customer_id)
);
CREATE INDEX CONCURRENTLY IF NOT EXISTS orders_customer ON orders (customer_id) INCLUDE (total);

CREATE VIEW live_products AS SELECT * FROM products WHERE deleted_at IS NULL WITH LOCAL CHECK OPTION;
ALTER TABLE products ADD COLUMN barcode text;
CREATE VIEW customer_profiles AS SELECT id, email, name, created_at FROM customers;
CREATE VIEW order_summaries (id, number, customer, status, total, items) AS
SELECT o.id, o.number, c.name, o.status, o.total, (SELECT sum(quantity) FROM order_lines l WHERE l.order_id = o.id)
FROM orders o JOIN customer_profiles c ON c.id = o.customer_id;
CREATE MATERIALIZED VIEW daily_sales AS
SELECT placed_at::date AS day, count(*) AS orders, sum(total) AS revenue FROM orders GROUP BY 1 WITH NO DATA;
CREATE UNIQUE INDEX ON daily_sales (day);

-- +goose StatementBegin
CREATE FUNCTION best_sellers(since timestamptz, most int = 10) RETURNS TABLE (product_id uuid, sold bigint) AS $$
    SELECT l.product_id, sum(l.quantity) FROM order_lines l JOIN orders o ON o.id = l.order_id
    WHERE o.placed_at >= best_sellers.since GROUP BY 1 ORDER BY 2 DESC LIMIT $2
$$ LANGUAGE sql STABLE;
CREATE FUNCTION label(p products) RETURNS text AS $$ SELECT p.sku || ' ' || p.title $$ LANGUAGE sql IMMUTABLE;
CREATE FUNCTION price_range(category int, OUT low bigint, OUT high bigint) AS $$
    SELECT min(price), max(price) FROM products WHERE category_id = category
$$ LANGUAGE sql;
-- +goose StatementEnd
CREATE VIEW gift_ranges AS
SELECT c.name, min(p.sku) AS first_sku, max(replace(p.sku, '-', '')) AS last_code
FROM products p JOIN categories c ON c.id = p.category_id
WHERE p.sku LIKE 'gift-%' OR p.sku IN ('card', 'wrap') OR c.path <@ 'gifts' OR p.attributes ? 'gift' OR p.title % 'gift'
GROUP BY c.name;

-- +goose Down
DROP VIEW gift_ranges;
DROP MATERIALIZED VIEW daily_sales;
DROP VIEW order_summaries, customer_profiles, live_products;
