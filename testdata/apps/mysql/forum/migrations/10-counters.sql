-- +migrate Up
CREATE TABLE page_views (day date NOT NULL, topic_id bigint unsigned NOT NULL, views int NOT NULL, PRIMARY KEY (day, topic_id))
PARTITION BY RANGE (YEAR(day)) (PARTITION p2024 VALUES LESS THAN (2025), PARTITION rest VALUES LESS THAN MAXVALUE);

-- +migrate StatementBegin
CREATE TRIGGER count_vote AFTER INSERT ON votes FOR EACH ROW
BEGIN
  DECLARE author int unsigned;
  SELECT member_id INTO author FROM posts WHERE id = NEW.post_id;
  IF author IS NOT NULL AND author <> NEW.member_id THEN
    UPDATE members SET karma = karma + NEW.value WHERE id = author;
  END IF;
END;
-- +migrate StatementEnd
CREATE TRIGGER count_reply AFTER INSERT ON posts FOR EACH ROW UPDATE topics SET replies = replies + 1 WHERE id = NEW.topic_id;
CREATE TRIGGER tidy_title BEFORE INSERT ON topics FOR EACH ROW SET NEW.title = TRIM(NEW.title);
CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW signed_posts AS
SELECT p.id, p.topic_id, p.body, p.posted, IFNULL(m.handle, 'guest') AS handle FROM posts p LEFT JOIN members m ON m.id = p.member_id;

-- +migrate Down
DROP VIEW signed_posts;
DROP TABLE page_views;
