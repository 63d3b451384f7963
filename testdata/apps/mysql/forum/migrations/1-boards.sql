-- +migrate Up
CREATE TABLE `members` (
  `id` int(10) unsigned NOT NULL AUTO_INCREMENT,
  `handle` varchar(40) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `email` varchar(255) NOT NULL,
  `password_hash` binary(60) DEFAULT NULL,
  `roles` set('moderator','admin') NOT NULL DEFAULT '',
  `joined` timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (`id`),
  UNIQUE KEY `handle` (`handle`),
  KEY `email` (`email`(20))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COMMENT='People; not bots';
CREATE TABLE login_tokens (member_id int unsigned NOT NULL, token char(64) NOT NULL);
CREATE TABLE boards (id smallint PRIMARY KEY, parent_id smallint NULL, name varchar(80) NOT NULL);
CREATE TABLE threads (
  id bigint unsigned AUTO_INCREMENT PRIMARY KEY,
  board_id smallint NOT NULL,
  subject varchar(200) NOT NULL,
  state enum('open','locked') NOT NULL DEFAULT 'open',
  bumped datetime(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  FOREIGN KEY (board_id) REFERENCES boards (id)
);

-- +migrate Down
DROP TABLE threads, boards, login_tokens, members;
