-- name: GetNote :one
SELECT * FROM notes WHERE id = ? LIMIT 1;

-- name: RecentNotes :many
SELECT id, title, datetime(updated_at, 'unixepoch', 'localtime') AS updated FROM notes INDEXED BY notes_recent
WHERE trashed_at IS NULL ORDER BY updated_at DESC LIMIT ?, ?;

-- name: FilterNotes :many
SELECT id FROM notes WHERE (?1 IS NULL OR notebook_id = ?1) AND (?2 = '' OR title LIKE '%' || ?2 || '%' ESCAPE '\') ORDER BY pinned DESC NULLS LAST;

-- name: NotesByIds :many
SELECT * FROM note_cards WHERE id IN (SELECT value FROM json_each(?));

-- name: Search :many
SELECT n.id, highlight(notes_fts, 0, '[', ']') AS title, snippet(notes_fts, 1, '[', ']', '…', 12) AS excerpt, bm25(notes_fts, 5.0, 1.0) AS score
FROM notes_fts JOIN notes n ON n.id = notes_fts.rowid WHERE notes_fts MATCH ? ORDER BY rank;

-- name: QuickSearch :many
SELECT rowid, title FROM notes_fts(?) ORDER BY rank LIMIT 5;

-- name: CreateNote :one
INSERT INTO notes (notebook_id, title, body, meta) VALUES (?, ?, ?, json(?)) RETURNING *;

-- name: EditNote :exec
UPDATE notes SET title = coalesce(?, title), body = coalesce(?, body) WHERE id = ?;

-- name: Pin :exec
UPDATE notes SET meta = json_set(meta, '$.pinned', json(iif(?, 'true', 'false'))) WHERE rowid = ?;

-- name: MoveNotes :execrows
UPDATE OR IGNORE notes AS n SET notebook_id = b.id FROM notebooks b WHERE b.name = ? AND n.title GLOB ?;

-- name: Restore :exec
UPDATE notes SET (body, trashed_at) = (SELECT body, NULL FROM revisions WHERE note_id = notes.id ORDER BY saved_at DESC LIMIT 1) WHERE id = ?;

-- name: EmptyTrash :many
DELETE FROM notes WHERE trashed_at < unixepoch('now', '-30 days') RETURNING id;

-- name: UpsertTag :one
INSERT INTO tags (name) VALUES (lower(trim(?))) ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING id;

-- name: TagNote :exec
INSERT OR IGNORE INTO note_tags SELECT ?, t.id FROM tags t JOIN json_each(?) j ON j.value = t.name;

-- name: PruneTags :execrows
DELETE FROM tags WHERE id NOT IN (SELECT tag_id FROM note_tags);

-- name: NotesWithTags :many
SELECT n.id, json_group_array(t.name) FILTER (WHERE t.id NOT NULL) AS tags, group_concat(t.id, ',') AS ids
FROM notes n LEFT JOIN note_tags nt ON nt.note_id = n.id LEFT JOIN tags t ON t.id = nt.tag_id GROUP BY n.id;

-- name: TagCloud :many
SELECT name, count(*) AS uses, round(100.0 * count(*) / sum(count(*)) OVER (), 1) AS share
FROM tags, note_tags WHERE tag_id = id GROUP BY name HAVING uses > ? ORDER BY uses DESC;

-- name: MetaValues :many
SELECT notes.id, t.fullkey, t.atom FROM notes, json_tree(notes.meta) AS t WHERE t.type NOT IN ('object', 'array');

-- name: Reachable :many
WITH RECURSIVE walk (id, depth) AS (VALUES (?, 0) UNION SELECT target, depth + 1 FROM links JOIN walk ON source = walk.id WHERE depth < 5)
SELECT title, min(depth) FROM walk JOIN notes USING (id) GROUP BY id;

-- name: Calendar :many
WITH RECURSIVE days (day) AS (SELECT date('now', 'start of month') UNION ALL SELECT date(day, '+1 day') FROM days LIMIT 31)
SELECT day, (SELECT count(*) FROM notes WHERE date(created_at) = day) AS written FROM days;

-- name: Growth :many
SELECT saved_at, length(body) - lag(length(body), 1, 0) OVER w AS grew FROM revisions WHERE note_id = ? WINDOW w AS (ORDER BY saved_at);

-- name: TrimRevisions :exec
DELETE FROM revisions WHERE rowid IN (SELECT rowid FROM revisions WHERE note_id = ? ORDER BY saved_at DESC LIMIT -1 OFFSET 20);

-- name: SetSetting :exec
REPLACE INTO settings ("key", value) VALUES (?, ?);

-- name: GetSetting :one
SELECT CAST(value AS TEXT) AS value, typeof(value) AS kind FROM main.settings WHERE `key` == ?;

-- name: Notebooks :many
SELECT b.id, b.name, total(length(n.body)) AS bytes, printf('%d notes', count(n.id)) AS label, max(julianday('now') - julianday(n.created_at)) AS age
FROM notebooks b LEFT JOIN notes n ON n.notebook_id = b.id GROUP BY 1 ORDER BY b.name COLLATE NOCASE;

-- name: RandomNote :one
SELECT id, lower(hex(randomblob(8))) AS nonce FROM notes ORDER BY random() LIMIT 1;

-- name: Reindex :exec
INSERT INTO notes_fts (notes_fts) VALUES ('rebuild');
