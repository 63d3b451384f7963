-- +migrate Up
RENAME TABLE threads TO topics;
ALTER TABLE topics CHANGE subject title varchar(255) NOT NULL, ADD COLUMN replies int NOT NULL DEFAULT 0 AFTER title;
ALTER TABLE members ADD prefs json, ADD karma int NOT NULL DEFAULT 0, MODIFY email varchar(320) NOT NULL;
CREATE TABLE posts (
  id bigint unsigned AUTO_INCREMENT PRIMARY KEY,
  topic_id bigint unsigned NOT NULL,
  member_id int unsigned,
  body mediumtext NOT NULL,
  size int AS (char_length(body)) STORED,
  ip varbinary(16),
  posted datetime NOT NULL DEFAULT CURRENT_TIMESTAMP,
  FULLTEXT KEY (body),
  CONSTRAINT posts_topic FOREIGN KEY (topic_id) REFERENCES topics (id) ON DELETE CASCADE
);
CREATE TABLE votes (
  post_id bigint unsigned, member_id int unsigned, value tinyint(1) NOT NULL, PRIMARY KEY (post_id, member_id),
  FOREIGN KEY (post_id) REFERENCES posts (id) ON DELETE CASCADE
);
CREATE TABLE topic_reads (member_id int unsigned, topic_id bigint unsigned, last_post bigint unsigned, PRIMARY KEY (member_id, topic_id));

-- +migrate Down
DROP TABLE topic_reads, votes, posts;
