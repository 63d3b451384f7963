create extension if not exists unaccent;
create extension if not exists fuzzystrmatch;
create extension if not exists intarray;

create table "user" (
    id serial primary key,
    name varchar(40) not null,
    "group" text,
    timezone text not null default 'UTC',
    recovery_code text,
    settings json,
    changed timestamptz
);
create unique index user_name on "user" (lower(name));
select keep_stamped('"user"');

create table room (
    id serial primary key,
    name text not null,
    slug text,
    owner_id int references "user" on update cascade on delete set null,
    pinned int[] not null default array[]::int[],
    flags bit varying(8) not null default b'0',
    changed timestamptz
);
create table member (
    room_id int not null references room on delete cascade,
    user_id int not null references "user" on delete cascade,
    position int,
    last_read bigint,
    muted_until timestamp,
    changed timestamptz,
    primary key (room_id, user_id)
);
create table message (
    id bigserial primary key,
    room_id int not null references room on delete cascade,
    user_id int references "user" on delete set null,
    reply_to bigint references message on delete set null,
    text text not null,
    words tsvector,
    timestamp timestamptz not null default now(),
    deleted boolean not null default false
);
create table push_key (user_id int, key bytea);

create trigger words before insert or update on message
    for each row execute procedure tsvector_update_trigger(words, 'pg_catalog.simple', text);
