-- +goose Up
CREATE TYPE order_status AS ENUM ('cart', 'placed', 'paid', 'shipped');

CREATE TABLE customers (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email           citext NOT NULL,
    name            text,
    password_digest text,
    created_at      timestamptz NOT NULL DEFAULT now(),
    updated_at      timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT customers_email_key UNIQUE (email)
);
CREATE TRIGGER touch BEFORE UPDATE ON customers FOR EACH ROW EXECUTE FUNCTION touch();

CREATE TABLE payment_methods (customer_id bigint NOT NULL REFERENCES customers, token text NOT NULL);
CREATE TABLE addresses (
    id serial PRIMARY KEY, customer_id bigint REFERENCES customers ON DELETE CASCADE,
    lines text[], country char(2), location point, is_default boolean NOT NULL DEFAULT false
);
CREATE SEQUENCE order_numbers START 1000;
CREATE TABLE orders (
    id          bigserial PRIMARY KEY,
    number      text UNIQUE,
    customer_id bigint NOT NULL REFERENCES customers,
    status      order_status NOT NULL DEFAULT 'cart',
    total       cents NOT NULL DEFAULT 0,
    placed_at   timestamptz
);
CREATE TABLE order_lines (
    order_id   bigint NOT NULL REFERENCES orders ON DELETE CASCADE,
    product_id uuid NOT NULL REFERENCES products,
    quantity   int NOT NULL,
    unit_price cents NOT NULL,
    UNIQUE (order_id, product_id)
);
CREATE TABLE order_log (at timestamptz DEFAULT now(), action text, who text, before jsonb, after jsonb);

-- +goose StatementBegin
CREATE FUNCTION retotal() RETURNS trigger AS $$
DECLARE
    target orders.id%TYPE := COALESCE(NEW.order_id, OLD.order_id);
    amount bigint;
    line   record;
BEGIN
    SELECT sum(quantity * unit_price) INTO amount FROM order_lines WHERE order_id = target;
    UPDATE orders SET total = coalesce(amount, 0) WHERE id = target;
    IF NOT FOUND THEN
        RAISE NOTICE 'order % is gone', target USING HINT = 'it was deleted with its lines';
    END IF;
    FOR line IN SELECT product_id, quantity FROM order_lines WHERE order_id = target LOOP
        CONTINUE WHEN line.quantity > 0;
        RAISE EXCEPTION USING ERRCODE = 'check_violation', MESSAGE = format('bad quantity of %s', line.product_id);
    END LOOP;
    RETURN COALESCE(NEW, OLD);
END;
$$ LANGUAGE plpgsql;

CREATE FUNCTION log_order() RETURNS trigger SECURITY DEFINER SET search_path = public AS $$
BEGIN
    CASE TG_OP
        WHEN 'DELETE' THEN
            INSERT INTO order_log (action, who, before) VALUES (TG_OP, current_user, to_jsonb(OLD));
        ELSE
            INSERT INTO order_log (action, who, after) VALUES (lower(TG_OP), session_user, row_to_json(NEW.*)::jsonb);
    END CASE;
    RETURN NULL;
EXCEPTION WHEN OTHERS THEN
    RAISE WARNING '%: %', SQLSTATE, SQLERRM;
    RETURN NULL;
END;
$$ LANGUAGE plpgsql;

CREATE FUNCTION next_order_number() RETURNS text AS $$
BEGIN
    RETURN to_char(now(), 'YY') || lpad(nextval('order_numbers')::text, 8, '0');
END;
$$ LANGUAGE plpgsql;
-- +goose StatementEnd
CREATE TRIGGER retotal AFTER INSERT OR UPDATE OR DELETE ON order_lines FOR EACH ROW EXECUTE FUNCTION retotal();
CREATE CONSTRAINT TRIGGER log AFTER INSERT OR UPDATE OR DELETE ON orders
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION log_order();

-- +goose Down
DROP TABLE order_log, order_lines, orders, addresses, payment_methods, customers CASCADE;
