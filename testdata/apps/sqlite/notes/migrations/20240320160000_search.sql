-- migrate:up
CREATE TABLE note_tags (
  note_id INTEGER REFERENCES notes ON DELETE CASCADE, tag_id INTEGER REFERENCES tags ON DELETE CASCADE,
  PRIMARY KEY (note_id, tag_id)
) WITHOUT ROWID;
CREATE TABLE links (source INTEGER REFERENCES notes ON DELETE CASCADE, target INTEGER REFERENCES notes ON DELETE SET NULL);
CREATE TABLE revisions (note_id INTEGER, body TEXT, saved_at INTEGER DEFAULT (unixepoch()));
CREATE INDEX notes_recent ON notes (updated_at DESC) WHERE trashed_at IS NULL;
CREATE VIRTUAL TABLE notes_fts USING fts5(title, body, content='notes', content_rowid='id', tokenize='porter unicode61');

CREATE TRIGGER notes_added AFTER INSERT ON notes BEGIN
  INSERT INTO notes_fts (rowid, title, body) VALUES (new.id, new.title, new.body);
END;
CREATE TRIGGER notes_removed AFTER DELETE ON notes BEGIN
  INSERT INTO notes_fts (notes_fts, rowid, title, body) VALUES ('delete', old.id, old.title, old.body);
END;
CREATE TRIGGER notes_edited AFTER UPDATE OF title, body ON notes FOR EACH ROW WHEN old.body IS NOT new.body BEGIN
  SELECT CASE WHEN old.trashed_at NOTNULL THEN RAISE(ABORT, 'the note is in the trash') END;
  INSERT INTO revisions (note_id, body) VALUES (old.id, old.body);
  UPDATE notes SET updated_at = unixepoch() WHERE id = new.id;
END;
CREATE VIEW note_cards AS
SELECT n.id, n.title, b.name AS notebook, substr(n.body, 1, 80) AS preview FROM notes n JOIN notebooks b ON b.id = n.notebook_id;

-- migrate:down
DROP VIEW note_cards;
DROP TABLE notes_fts;
