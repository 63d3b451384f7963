DROP TABLE job;
DROP TABLE queues;
DROP TYPE job_state;
