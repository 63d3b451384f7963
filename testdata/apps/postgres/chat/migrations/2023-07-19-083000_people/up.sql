create view message_view as select m.*, u.name as author from message m left join "user" u on u.id = m.user_id;

alter table "user" rename to person;
alter sequence user_id_seq rename to person_id_seq;
alter index user_name rename to person_name;
alter table message rename column user_id to person_id;
alter table member rename user_id to person_id;
alter table person alter settings type jsonb using settings::jsonb, alter settings set default '{}';

do $$
declare
    name text;
begin
    foreach name in array array['room', 'member'] loop
        execute format('drop trigger if exists stamp on %I', name);
        execute format('create trigger stamp before update on %I for each row execute function stamp_changed()', name);
    end loop;
end
$$;

do $$
declare
    found_constraint record;
begin
    for found_constraint in select conname from pg_constraint where conrelid = 'room'::regclass and contype = 'c' loop
        execute 'alter table room drop constraint ' || quote_ident(found_constraint.conname);
    end loop;
end
$$;

create temporary table owners on commit drop as select id, owner_id from room;
