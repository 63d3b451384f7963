create table room_stats (room_id int primary key references room on delete cascade, messages bigint not null default 0, newest timestamptz);
create table reaction (message_id bigint references message on delete cascade, person_id int, emoji text, unique (message_id, person_id, emoji));
create table draft (like member including indexes, text text);
alter table draft drop column position, drop column if exists never_existed, drop last_read cascade;
create table outbox (id bigint generated always as identity, payload jsonb not null, sent bool not null default false);

create function slugify(value text) returns text language plpgsql immutable strict as $fn$
begin
    return trim(both '-' from regexp_replace(lower(value), '[^a-z0-9]+', '-', 'g'));
end
$fn$;

create function set_slug() returns trigger language plpgsql as $$
declare
    attempt int := 0;
begin
    new.slug := slugify(new.name);
    while exists (select 1 from room r where r.slug = new.slug and r.id <> new.id) loop
        attempt := attempt + 1;
        new.slug := slugify(new.name) || '-' || attempt;
    end loop;
    return new;
end
$$;
create trigger slug before insert or update of name on room for each row execute function set_slug();

create function count_message() returns trigger language plpgsql as $$
declare
    changed_row message%rowtype;
    stats room_stats;
begin
    if (tg_op = 'DELETE') then changed_row = old; else changed_row = new; end if;
    insert into room_stats as s (room_id, messages, newest) values (changed_row.room_id, 1, changed_row.timestamp)
    on conflict (room_id) do update set messages = s.messages + case tg_op when 'DELETE' then -1 else 1 end
    returning * into stats;
    if stats.messages % 1000 = 0 then
        perform pg_notify(tg_argv[0], json_build_object('table', tg_table_name, 'room', stats.room_id)::text);
    end if;
    return changed_row;
end
$$;
create trigger count after insert or delete on message for each row execute function count_message('milestones');

create function unread_counts(who int) returns table (room_id int, unread bigint) language plpgsql stable as $$
begin
    return query
    select m.room_id, count(*) from member b join message m on m.room_id = b.room_id and m.id > coalesce(b.last_read, 0)
    where b.person_id = who group by m.room_id;
end
$$;

create function is_member(room int, person int) returns boolean language sql stable as $$
    select exists (select from member where room_id = room and person_id = person)
$$;
create function is_member(room text, person int) returns boolean language sql stable as $$
    select is_member((select id from room r where r.slug = $1), person)
$$;
create function hot(score numeric, at timestamptz) returns integer as $$
    select floor(10000 * log(greatest(1, score + 3)) / power(extract(epoch from now() - at) / 3600 + 2, 1.8))::integer
$$ language sql;
create type mention as (person_id int, "offset" int);
create function mentions(body text) returns setof mention language sql as $$
    select id, strpos(body, '@' || name) from person where body like '%@' || name || '%'
$$;
create function last_of(anyarray) returns anyelement language sql immutable as 'select $1[array_upper($1, 1)]';
