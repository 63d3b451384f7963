CREATE FUNCTION stamp_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.changed IS NOT DISTINCT FROM OLD.changed THEN
        NEW.changed := clock_timestamp();
    END IF;
    RETURN NEW;
END;
$$;

CREATE FUNCTION keep_stamped(relation regclass) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TRIGGER stamp BEFORE UPDATE ON %s FOR EACH ROW EXECUTE PROCEDURE stamp_changed()', relation);
END;
$$;
