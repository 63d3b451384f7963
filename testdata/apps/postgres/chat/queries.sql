-- name: GetPerson :one
select id, name, "group", timezone, now() at time zone timezone as local_time from person where lower(name) = lower($1);

-- name: FindPeople :many
select id, name from person where unaccent(name) ilike unaccent($1) || '%' or levenshtein(name, $1) < 3 order by soundex(name);

-- name: RenamePerson :one
update person set name = $2 where id = $1 returning id, name, changed;

-- name: MergeSettings :exec
update person p set settings = (select jsonb_object_agg(key, value) from (select * from jsonb_each(p.settings) union all select * from jsonb_each($2)) merged) where id = $1;

-- name: Settings :one
select s.* from person, jsonb_to_record(settings) as s (theme text, "fontSize" int) where id = $1;

-- name: DeletePerson :exec
delete from person where id = $1;

-- name: NextPersonId :one
select max(id) + 1 from person;

-- name: CreateRoom :one
with room as (insert into room (name, owner_id) values ($1, $2) returning *),
     joined as (insert into member (room_id, person_id, position) select id, owner_id, 0 from room)
select * from room;

-- name: RenameRoom :one
update room set name = $2 where id = $1 and is_member(id, $3) returning slug;

-- name: RoomBySlug :one
select r.*, is_member(r.slug, $2) as joined, row(s.messages, s.newest) as stats from room r left join room_stats s on s.room_id = r.id where slug = slugify($1);

-- name: Rooms :many
select room.*, person.name, coalesce(u.unread, 0)::int from room left join person on person.id = owner_id left join unread_counts($1) u on u.room_id = room.id order by person.name, room.name;

-- name: HotRooms :many
select name, hot(messages, newest) rank from room, room_stats where id = room_id order by rank desc, hot(0, newest) limit all;

-- name: DeleteRoom :exec
delete from room r where r.id = $1 and not exists (select null from member where room_id = r.id and person_id <> r.owner_id);

-- name: Pin :exec
update room set pinned = uniq(sort(pinned + $2::int)), flags = flags | b'1' where id = $1;

-- name: Pinned :many
select m.id, m.text, i from room r, generate_subscripts(r.pinned, 1) i, message m where m.id = r.pinned[i] and r.id = $1 order by i;

-- name: LastPinned :one
select last_of(pinned), pinned[array_length(pinned, 1) - 1:], icount(pinned), # pinned as size from room where id = $1;

-- name: DirectRoom :one
select room_id from member group by room_id having array_agg(person_id order by person_id) = array[least($1::int, $2::int), greatest($1::int, $2::int)];

-- name: JoinRooms :execrows
insert into member (room_id, person_id) select r, p from unnest($1::int[]) r cross join unnest($2::int[]) p on conflict do nothing;

-- name: Reorder :exec
update member set position = o.ordinality from unnest($2::int[]) with ordinality o where member.person_id = $1 and room_id = o.o;

-- name: ReorderByValues :exec
update member m set position = v.column2 from (values ($1::int, 1), ($2::int, 2)) v where m.room_id = v.column1;

-- name: MarkRead :exec
update member set last_read = (select max(id) from message where message.room_id = member.room_id) where (room_id, person_id) in (select unnest($1::int[]), $2::int);

-- name: Mute :exec
update member set muted_until = case when $3::int = 0 then 'infinity' else localtimestamp + $3 * interval '1 minute' end where room_id = $1 and person_id = $2;

-- name: Leave :one
delete from member where room_id = $1 and person_id = $2 returning (select count(*) - 1 from member m where m.room_id = member.room_id) as remaining;

-- name: Members :many
select member.*, p.name, muted_until > now() is true as muted from member inner join person p on (p.id = person_id) where room_id = $1 order by position nulls last, p.name;

-- name: MemberRows :many
select m, (m).position, to_json(m.*) from member m where m is not null and room_id = $1;

-- name: SharedRooms :many
select a.room_id from member a, member b where (a.room_id, a.person_id, b.person_id) = (b.room_id, $1, $2);

-- name: Send :one
insert into message (room_id, person_id, text, reply_to) select $1, $2, $3, nullif($4::bigint, 0) where is_member($1::int, $2) returning id, timestamp;

-- name: SendWithOutbox :one
with sent as (insert into message (room_id, person_id, text) values ($1, $2, $3) returning *),
     queued as (insert into outbox (payload) select to_jsonb(sent) - 'words' from sent returning id)
select sent.id, queued.id as outbox_id from sent, queued;

-- name: Edit :exec
update message set text = $2 where id = $1 and timestamp > now() - '15 minutes'::interval and not deleted;

-- name: Purge :execrows
with doomed as materialized (select id from message where deleted order by id limit 500 for update skip locked)
delete from message using doomed where doomed.id = message.id;

-- name: History :many
select * from (select id, user_id, author, text, timestamp from message_view where room_id = $1 and id < $2 order by id desc limit $3) page order by id;

-- name: Around :many
(select id, text from message where id <= $1 order by id desc limit 10) union (select id, text from message where id > $1 order by id limit 10) order by 1;

-- name: Thread :many
with recursive thread (id, path) as (
    select id, array[id] from message where id = $1
    union all
    select m.id, t.path || m.id from thread t join message m on m.reply_to = t.id and m.id <> all (t.path)
)
select m.id, m.text, array_length(path, 1) - 1 as depth from thread join message m using (id) order by path;

-- name: Search :many
select id, ts_headline(text, q), ts_rank(words, q) from message, to_tsquery('simple', $1 || ':*') as q where words @@ q and numnode(q) > 0;

-- name: Lexemes :many
select lexeme, array_length(positions, 1) from message, unnest(words) where id = $1;

-- name: Mentions :many
select n.person_id, n."offset" from message m, mentions(m.text) n where m.id = $1;

-- name: MentionsInList :many
select (mentions(text)).person_id from message where id = $1;

-- name: MentionsFromJson :many
select * from json_populate_recordset(null::mention, $1) where "offset" > 0;

-- name: MentionArray :many
select u.person_id from unnest($1::mention[]) u;

-- name: MembersFromArray :many
select room_id, position from unnest(array(select m from member m where person_id = $1));

-- name: Links :many
select id, (regexp_match(text, 'https?://\S+'))[1] as link, regexp_count(text, '\n') + 1 as lines from message where text ~ 'https?://';

-- name: Sessions :many
select person_id, min(timestamp), max(timestamp) from (
    select *, count(*) filter (where gap) over (partition by person_id order by timestamp) as session
    from (select person_id, timestamp, timestamp - lag(timestamp) over (partition by person_id order by timestamp) > '30 min' as gap from message) g
) s group by person_id, session;

-- name: BusyHours :many
select extract(isodow from timestamp)::int as day, date_part('hour', timestamp) as hour, count(1) from message group by day, hour order by count(1) desc;

-- name: Streak :one
select count(*) from (select d - (row_number() over (order by d))::int as island from (select distinct date(timestamp) d from message where person_id = $1) days) i group by island order by island desc limit 1;

-- name: ToggleReaction :one
with removed as (delete from reaction where (message_id, person_id, emoji) = ($1, $2, $3) returning true as was_there)
insert into reaction select $1, $2, $3 where not exists (table removed) returning *;

-- name: Reactions :many
select message_id, json_object_agg(emoji, people) from (select message_id, emoji, array_to_json(array_agg(person_id)) people from reaction where message_id = any($1) group by 1, 2) r group by 1;

-- name: SaveDraft :exec
insert into draft (room_id, person_id, text) values ($1, $2, $3) on conflict (room_id, person_id) do update set text = excluded.text, changed = default where draft.text <> excluded.text;

-- name: CopyDrafts :exec
insert into draft select * from draft d where d.person_id = $1 on conflict (room_id, person_id) do update set (muted_until, changed, text) = (select excluded.muted_until, now(), excluded.text);

-- name: TakeOutbox :many
update outbox set sent = true where id = any (array(select id from outbox where not sent order by id for update skip locked limit $1)) returning outbox.*;

-- name: TryLock :one
select pg_try_advisory_xact_lock(hashtextextended($1, 0));

-- name: Announce :exec
select pg_notify('rooms', payload::text) from outbox where id = any($1::bigint[]);

-- name: Sizes :one
select pg_size_pretty(sum(octet_length(text))), max(pg_column_size(words)), pg_typeof(max(id))::text, num_nonnulls(min(reply_to), max(reply_to)) from message;

-- name: Ping :one
select 1;

-- name: Clock :one
select now()::timestamptz, current_date, to_timestamp($1::bigint / 1000.0), make_timestamptz(2024, 1, 31, 0, 0, 0), timestamp 'epoch' + $1 * interval '1 ms';
