-- name: GetProduct :one
SELECT * FROM live_products WHERE sku = $1;

-- name: SearchProducts :many
SELECT id, title, ts_rank_cd(search, query) AS rank, ts_headline('english', description, query, 'MaxWords=20')
FROM products, websearch_to_tsquery('english', $1) query
WHERE search @@ query ORDER BY rank DESC LIMIT $2;

-- name: SearchInLanguage :many
SELECT id FROM products WHERE to_tsvector($1::regconfig, title) @@ plainto_tsquery('simple'::regconfig, $2);

-- name: SuggestProducts :many
SELECT title, similarity(title, $1) AS score FROM products WHERE title % $1 ORDER BY title <-> $1 LIMIT 5;

-- name: ProductsByAttribute :many
SELECT id, attributes -> 'colour' AS colour, akeys(attributes) FROM products WHERE attributes @> hstore($1::text, $2::text);

-- name: AttributeCounts :many
SELECT a.key, a.value, count(*) FROM products p, each(p.attributes) a GROUP BY 1, 2;

-- name: ProductVolume :many
SELECT id, (size).width * (size).height * (p.size).depth AS volume FROM products p WHERE size IS NOT NULL;

-- name: ProductSize :one
SELECT (size).* FROM products WHERE id = $1;

-- name: SetWidth :exec
UPDATE products SET size.width = $2 WHERE id = $1;

-- name: SetSize :exec
UPDATE products SET size = ROW($2, $3, $4)::dimensions WHERE id = $1;

-- name: ProductLabels :many
SELECT label(p), p.label AS again FROM products p ORDER BY title COLLATE "C";

-- name: CategoryTree :many
WITH RECURSIVE tree AS (
    SELECT c.*, ARRAY[name] AS names FROM categories c WHERE parent_id IS NULL
    UNION ALL
    SELECT c.*, names || c.name FROM categories c JOIN tree ON tree.id = c.parent_id
)
SELECT id, repeat('  ', cardinality(names) - 1) || name AS name FROM tree ORDER BY names;

-- name: Subcategories :many
SELECT id, nlevel(path), subpath(path, 0, 1)::text FROM categories WHERE path <@ $1::ltree OR path ~ $2::lquery;

-- name: CategoryPrices :many
SELECT c.name, r.low, r.high FROM categories c LEFT JOIN LATERAL price_range(c.id) r ON true;

-- name: PriceRange :one
SELECT (price_range($1)).low;

-- name: BestSellers :many
SELECT p.title, b.sold FROM best_sellers(now() - interval '30 days') b JOIN products p ON p.id = b.product_id;

-- name: PriceHistogram :many
SELECT width_bucket(price, 0, 10000, 10) AS bucket, int8range(min(price), max(price), '[]'), count(*)
FROM products GROUP BY bucket ORDER BY bucket;

-- name: PatchProduct :one
UPDATE products
SET title = coalesce($2, title), description = CASE WHEN $3::boolean THEN $4 ELSE description END,
    price = greatest(coalesce($5, price), 0)
WHERE id = $1 AND deleted_at IS NULL RETURNING *;

-- name: RetitleLive :exec
UPDATE live_products SET title = initcap(trim(BOTH FROM $2::text)) WHERE id = $1;

-- name: Reprice :execrows
UPDATE products p SET price = v.price
FROM (SELECT unnest($1::uuid[]) AS id, unnest($2::bigint[]) AS price) v WHERE p.id = v.id;

-- name: DeleteProduct :exec
DELETE FROM products WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM order_lines WHERE product_id = products.id);

-- name: LockStock :many
SELECT * FROM stock WHERE product_id = ANY ($1::uuid[]) ORDER BY product_id, warehouse FOR UPDATE NOWAIT;

-- name: Reserve :one
UPDATE stock SET reserved = reserved + $3 WHERE (product_id, warehouse) = ($1, $2) AND available >= $3
RETURNING available;

-- name: Restock :exec
INSERT INTO stock (product_id, warehouse, on_hand) VALUES ($1, $2, $3), ($1, 'HUB', 0)
ON CONFLICT (product_id, warehouse) DO UPDATE SET on_hand = stock.on_hand + excluded.on_hand;

-- name: StockByWarehouse :many
SELECT product_id, jsonb_object_agg(warehouse, available), bool_or(available > 0) AS in_stock FROM stock GROUP BY 1;

-- name: SignUp :one
WITH created AS (
    INSERT INTO customers (email, name) VALUES (lower($1), $2) ON CONFLICT (email) DO NOTHING RETURNING id
)
SELECT id, true AS is_new FROM created UNION ALL SELECT id, false FROM customers WHERE email = $1::citext LIMIT 1;

-- name: ImportCustomer :exec
INSERT INTO customers (id, email) OVERRIDING SYSTEM VALUE VALUES ($1, $2);

-- name: RenameCustomer :exec
UPDATE customers SET name = nullif(btrim($2), '') WHERE id = $1;

-- name: GetProfile :one
SELECT to_jsonb(p) || jsonb_build_object('addresses',
    (SELECT coalesce(jsonb_agg(a ORDER BY a.is_default DESC), '[]') FROM addresses a WHERE a.customer_id = p.id)) AS profile
FROM customer_profiles p WHERE id = $1;

-- name: EmailDomains :many
SELECT split_part(email, '@', 2) AS domain, substring(email::text FROM '\.(\w+)$'), count(*) FROM customers
WHERE email::text !~* '^test' AND name NOT LIKE '%\_%' ESCAPE '\' GROUP BY 1, 2 HAVING count(*) > 1;

-- name: CustomersWithoutOrders :many
SELECT id FROM customers EXCEPT SELECT customer_id FROM orders WHERE status <> 'cart' ORDER BY id;

-- name: ChooseDefaultAddress :exec
UPDATE addresses SET is_default = (id = $2) WHERE customer_id = $1;

-- name: NearestAddresses :many
SELECT id, location[0] AS x FROM addresses ORDER BY location <-> point($1, $2) LIMIT 3;

-- name: PlaceOrder :one
WITH placed AS (
    INSERT INTO orders (number, customer_id, status, placed_at) VALUES (next_order_number(), $1, 'placed', now())
    RETURNING *
), lines AS (
    INSERT INTO order_lines (order_id, product_id, quantity, unit_price)
    SELECT placed.id, p.id, wanted.quantity, p.price
    FROM placed, ROWS FROM (unnest($2::uuid[]), unnest($3::int[])) AS wanted (id, quantity)
    JOIN products p USING (id)
    RETURNING quantity * unit_price AS amount
)
SELECT placed.id, placed.number, (SELECT sum(amount) FROM lines)::bigint AS total FROM placed;

-- name: RemoveLine :exec
DELETE FROM order_lines WHERE order_id = $1 AND product_id = $2;

-- name: AbandonCarts :execrows
DELETE FROM orders WHERE status = 'cart' AND id IN (SELECT id FROM orders WHERE customer_id = $1 FOR UPDATE);

-- name: RefreshLine :exec
UPDATE order_lines l SET (unit_price, quantity) = (SELECT price, least(l.quantity, 99) FROM products WHERE id = l.product_id)
WHERE order_id = $1;

-- name: OrderWithLines :one
SELECT o.*, json_agg(json_build_object('sku', p.sku, 'quantity', l.quantity) ORDER BY p.sku) FILTER (WHERE p.id IS NOT NULL) AS lines
FROM orders o LEFT JOIN (order_lines l JOIN products p ON p.id = l.product_id) ON l.order_id = o.id
WHERE o.id = $1 GROUP BY o.id;

-- name: OrderSummaries :many
SELECT * FROM order_summaries WHERE status = ANY ($1::order_status[]) AND total BETWEEN SYMMETRIC $2 AND $3;

-- name: LastOrders :many
SELECT c.id, c.email, last.* FROM customers c
JOIN LATERAL (SELECT number, total FROM orders WHERE customer_id = c.id ORDER BY placed_at DESC LIMIT 3) last ON TRUE;

-- name: Revenue :many
SELECT day, revenue, avg(revenue) OVER (ORDER BY day RANGE BETWEEN interval '6 days' PRECEDING AND CURRENT ROW)
FROM daily_sales WHERE day >= CURRENT_DATE - $1::int;

-- name: RevenueCube :many
SELECT country, status, grouping(country, status) AS level, round(sum(total) / 100.0, 2)::money
FROM orders o JOIN addresses a USING (customer_id) GROUP BY GROUPING SETS ((country, status), country, ());

-- name: Cohorts :many
SELECT to_char(c.created_at AT TIME ZONE $1, 'YYYY-MM') AS cohort, count(DISTINCT o.customer_id), ntile(4) OVER (ORDER BY sum(o.total))
FROM customers c FULL JOIN orders o ON o.customer_id = c.id GROUP BY cohort;

-- name: BoughtTogether :many
SELECT b.product_id, count(*) FROM order_lines a JOIN order_lines b USING (order_id)
WHERE a.product_id = $1 AND b.product_id <> a.product_id GROUP BY 1 ORDER BY count DESC FETCH FIRST 5 ROWS WITH TIES;

-- name: Review :exec
INSERT INTO reviews VALUES ($1, $2, $3, $4)
ON CONFLICT (product_id, customer_id) DO UPDATE SET (stars, body) = ROW (excluded.stars, excluded.body);

-- name: ReviewWords :many
SELECT word, count(*) FROM reviews, regexp_split_to_table(lower(body), '\W+') AS word GROUP BY word;

-- name: ProductFeed :one
SELECT xmlserialize(CONTENT xmlelement(NAME feed, xmlagg(xmlelement(NAME item, xmlattributes(sku AS id), xmlforest(title, price)))) AS text)
FROM live_products;

-- name: ReadFeed :many
SELECT x.* FROM XMLTABLE('/feed/item' PASSING ($1::xml) COLUMNS n FOR ORDINALITY, sku text PATH '@id', price int DEFAULT 0) x;

-- name: GiftRanges :many
SELECT * FROM gift_ranges WHERE name = $1;
