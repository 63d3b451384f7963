-- migrate:up
CREATE TABLE notebooks (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE COLLATE NOCASE, passphrase BLOB);
CREATE TABLE notes (
  id INTEGER PRIMARY KEY,
  notebook_id INTEGER REFERENCES notebooks (id),
  title VARCHAR(200),
  content TEXT NOT NULL DEFAULT '',
  colour TEXT,
  created_at DATETIME DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now'))
);
CREATE TABLE tags (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE settings ("key" TEXT PRIMARY KEY ON CONFLICT REPLACE, value ANY) STRICT, WITHOUT ROWID;
CREATE TABLE sync_keys (device TEXT, secret BLOB);

-- migrate:down
DROP TABLE notes;
DROP TABLE notebooks;
