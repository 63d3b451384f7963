ALTER TABLE job DROP COLUMN worker_id;
DROP TABLE webhook_secret, leader, worker;
