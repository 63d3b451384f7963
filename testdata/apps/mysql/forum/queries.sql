-- name: GetMember :one
SELECT `id`, `handle`, `email`, FIND_IN_SET('admin', roles) > 0 AS is_admin FROM `members` WHERE `handle` = BINARY ? LIMIT 1;

-- name: Register :execlastid
INSERT INTO members SET handle = ?, email = LOWER(?), prefs = JSON_OBJECT('theme', 'light');

-- name: SetPreference :exec
UPDATE members SET prefs = JSON_SET(COALESCE(prefs, '{}'), CONCAT('$.', ?), ?) WHERE id = ?;

-- name: Themes :many
SELECT JSON_UNQUOTE(JSON_EXTRACT(prefs, '$.theme')) AS theme, COUNT(*) n FROM members GROUP BY theme WITH ROLLUP;

-- name: MutedBoards :many
SELECT b.name FROM members m JOIN JSON_TABLE(m.prefs, '$.muted[*]' COLUMNS (n FOR ORDINALITY, id INT PATH '$')) AS muted
JOIN boards b ON b.id = muted.id WHERE m.id = ?;

-- name: Breadcrumbs :many
WITH RECURSIVE up AS (SELECT b.*, 0 AS depth FROM boards b WHERE id = ? UNION ALL SELECT b.*, depth + 1 FROM boards b JOIN up ON up.parent_id = b.id)
SELECT id, name FROM up ORDER BY depth DESC;

-- name: ListTopics :many
SELECT t.*, IF(r.last_post <=> (SELECT MAX(id) FROM posts WHERE topic_id = t.id), 0, 1) AS unread
FROM topics t USE INDEX (PRIMARY) LEFT JOIN topic_reads r ON r.topic_id = t.id AND r.member_id = ?
WHERE t.board_id = ? ORDER BY FIELD(t.state, 'open', 'locked'), t.bumped DESC LIMIT ?, ?;

-- name: CreateTopic :execlastid
INSERT INTO topics (board_id, title) VALUE (?, ?);

-- name: LockTopic :exec
SELECT id, state FROM topics WHERE id = ? FOR UPDATE SKIP LOCKED;

-- name: ShareTopic :exec
SELECT replies FROM topics WHERE id = ? LOCK IN SHARE MODE;

-- name: CloseStale :execrows
UPDATE topics SET state = 'locked' WHERE bumped < NOW() - INTERVAL ? DAY ORDER BY bumped LIMIT 100;

-- name: Recount :execrows
UPDATE topics t JOIN (SELECT topic_id, COUNT(*) AS n FROM posts GROUP BY topic_id) c ON c.topic_id = t.id
SET t.replies = c.n WHERE t.replies != c.n;

-- name: DeleteTopic :exec
DELETE FROM topics WHERE id = ? LIMIT 1;

-- name: Reply :execlastid
INSERT INTO posts (topic_id, member_id, body, ip) SELECT id, ?, ?, INET6_ATON(?) FROM topics WHERE id = ? AND state = 'open';

-- name: ListPosts :many
SELECT p.*, DATE_FORMAT(posted, '%e %b %Y') AS day, TIMESTAMPDIFF(MINUTE, posted, UTC_TIMESTAMP()) AS age FROM signed_posts p WHERE topic_id = ? ORDER BY id LIMIT ? OFFSET ?;

-- name: SearchPosts :many
SELECT id, MATCH (body) AGAINST (? IN NATURAL LANGUAGE MODE) AS score FROM posts WHERE MATCH (body) AGAINST (? IN BOOLEAN MODE) HAVING score > 0;

-- name: Spam :many
SELECT INET6_NTOA(ip) AS address, GROUP_CONCAT(DISTINCT member_id ORDER BY member_id SEPARATOR ', ') AS members FROM posts WHERE body REGEXP ? GROUP BY ip;

-- name: PurgeMember :execrows
DELETE p FROM posts AS p INNER JOIN members AS m ON m.id = p.member_id WHERE m.handle = ?;

-- name: Vote :exec
INSERT INTO votes (post_id, member_id, value) VALUES (?, ?, SIGN(?)) ON DUPLICATE KEY UPDATE value = VALUES(value);

-- name: TopPosts :many
SELECT * FROM (SELECT p.id, p.topic_id, CAST(SUM(v.value) AS SIGNED) AS score, RANK() OVER (PARTITION BY p.topic_id ORDER BY SUM(v.value) DESC) AS place
               FROM posts p STRAIGHT_JOIN votes v ON v.post_id = p.id GROUP BY p.id, p.topic_id) ranked WHERE place = 1;

-- name: MarkRead :exec
REPLACE INTO topic_reads VALUES (?, ?, ?);

-- name: MarkBoardRead :exec
INSERT IGNORE INTO topic_reads SELECT ?, t.id, MAX(p.id) FROM topics t JOIN posts p ON p.topic_id = t.id WHERE t.board_id = ? GROUP BY t.id;

-- name: CountView :exec
INSERT INTO page_views VALUES (CURDATE(), ?, 1) ON DUPLICATE KEY UPDATE views = views + 1;

-- name: WeeklyViews :many
SELECT YEARWEEK(day, 3) AS week, SUM(views) DIV 7 AS daily FROM page_views PARTITION (rest) WHERE day >= DATE_SUB(CURRENT_DATE, INTERVAL 3 MONTH) GROUP BY 1;

-- name: Everything :many
(SELECT 'topic' AS kind, id, CONVERT(title USING utf8mb4) AS text FROM topics ORDER BY id DESC LIMIT 5)
UNION ALL (SELECT 'post', id, SUBSTRING_INDEX(body, '\n', 1) FROM posts ORDER BY id DESC LIMIT 5) ORDER BY kind;

-- name: HandleTaken :one
SELECT EXISTS (SELECT 1 FROM members WHERE handle = ?) AS taken FROM DUAL;

-- name: FindOrAddMember :execlastid
INSERT INTO members (handle, email) VALUES (?, ?) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id);
