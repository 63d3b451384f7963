-- migrate:up transaction:false
PRAGMA foreign_keys = OFF;
CREATE TABLE [notes_new] (
  id INTEGER PRIMARY KEY,
  notebook_id INTEGER NOT NULL REFERENCES notebooks (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  content TEXT NOT NULL DEFAULT '',
  meta TEXT NOT NULL DEFAULT '{}' CHECK (json_valid(meta)),
  pinned BOOLEAN GENERATED ALWAYS AS (meta ->> '$.pinned') VIRTUAL,
  created_at DATETIME DEFAULT CURRENT_TIMESTAMP,
  updated_at INTEGER
);
INSERT INTO notes_new (id, notebook_id, title, content) SELECT id, notebook_id, ifnull(title, ''), content FROM notes;
DROP TABLE notes;
ALTER TABLE notes_new RENAME TO notes;
ALTER TABLE notes RENAME COLUMN content TO body;
ALTER TABLE notes ADD trashed_at INTEGER;
PRAGMA foreign_keys = ON;

-- migrate:down
