-- name: GetJob :one
SELECT * FROM job WHERE id = $1 LIMIT 1;

-- name: GetJobs :many
SELECT * FROM job WHERE id = any($1::bigint[]) ORDER BY array_position($1::bigint[], id);

-- name: ClaimJobs :many
WITH locked AS (
    SELECT id FROM job
    WHERE state = 'available' AND queue = $1::text AND run_at <= coalesce($2::timestamptz, now())
    ORDER BY priority ASC, run_at ASC, id ASC
    LIMIT $3::integer
    FOR UPDATE SKIP LOCKED
)
UPDATE job SET state = 'running', attempt = job.attempt + 1, started_at = now(), worker_id = $4
FROM locked WHERE job.id = locked.id
RETURNING job.*;

-- name: ClaimOne :one
UPDATE job SET state = 'running'
WHERE id = (SELECT j.id FROM job j JOIN queue q ON q.name = j.queue WHERE q.paused_at IS NULL
            ORDER BY j.run_at FOR NO KEY UPDATE OF j SKIP LOCKED LIMIT 1)
RETURNING id, kind, args;

-- name: InsertJob :one
INSERT INTO job (kind, queue, args, priority, tags, run_at)
VALUES ($1, $2, $3::jsonb, coalesce($4::smallint, 1), coalesce($5::text[], '{}'), DEFAULT)
RETURNING *;

-- name: InsertJobs :many
INSERT INTO job (kind, queue, args, run_at)
SELECT * FROM unnest($1::text[], $2::text[], $3::jsonb[], $4::timestamptz[])
RETURNING id;

-- name: InsertUniqueJobs :many
INSERT INTO job (kind, queue, args, fingerprint, weekdays, tags)
SELECT unnest($1::text[]), unnest($2::text[]), unnest($3::jsonb[]), nullif(unnest($4::bytea[]), ''),
       unnest($5::integer[])::bit(7), string_to_array(unnest($6::text[]), ',')
ON CONFLICT (fingerprint) WHERE is_pending(state)
DO UPDATE SET priority = least(job.priority, EXCLUDED.priority)
RETURNING id, (xmax != 0) AS was_duplicate;

-- name: InsertFromJson :execrows
INSERT INTO job (kind, queue, args)
SELECT r.kind, r.queue, r.args FROM jsonb_to_recordset($1::jsonb) AS r(kind text, queue text, args jsonb);

-- name: InsertPopulated :execrows
INSERT INTO job (kind, queue, args) SELECT kind, queue, args FROM jsonb_populate_recordset(NULL::job, $1);

-- name: SetStates :many
WITH input AS (
    SELECT id, state::job_state AS state, error, position
    FROM unnest($1::bigint[], $2::text[], $3::jsonb[]) WITH ORDINALITY AS t(id, state, error, position)
), updated AS (
    UPDATE job
    SET state = input.state,
        errors = CASE WHEN input.error IS NULL THEN job.errors ELSE array_append(job.errors, input.error) END
    FROM input WHERE job.id = input.id AND job.state = 'running'
    RETURNING job.*
)
SELECT * FROM job WHERE id IN (SELECT id FROM input) AND id NOT IN (SELECT id FROM updated)
UNION ALL
SELECT * FROM updated;

-- name: RetryJob :exec
UPDATE job SET (state, run_at) = ('retryable', now() + backoff(attempt) * (0.9 + random() / 5))
WHERE id = $1 AND attempt < max_attempts;

-- name: RetryLater :exec
UPDATE job SET run_at = now() + backoff(attempt => attempt, base => make_interval(secs => $2)) WHERE id = $1;

-- name: RescueStuck :execrows
UPDATE job SET state = CASE WHEN attempt >= max_attempts THEN 'discarded'::job_state ELSE 'retryable' END
WHERE state = 'running' AND started_at < now() - ($1::int || ' seconds')::interval;

-- name: ReplaceLastError :exec
UPDATE job SET errors[cardinality(errors)] = jsonb_set(errors[cardinality(errors)], '{seen}', 'true') WHERE id = $1;

-- name: TagJob :exec
UPDATE job SET tags = ARRAY(SELECT DISTINCT t FROM unnest(tags || $2::text[]) t ORDER BY t) WHERE id = $1;

-- name: ArchiveFinished :one
WITH gone AS (
    DELETE FROM job
    WHERE ctid = ANY (ARRAY(SELECT ctid FROM job WHERE finished_at < $1 LIMIT $2))
    RETURNING id, kind, queue, args, finished_at
), kept AS (
    INSERT INTO job_archive TABLE gone RETURNING 1
)
SELECT count(*) FROM kept;

-- name: DeleteOrphans :execrows
DELETE FROM job j USING queue q WHERE q.name = j.queue AND q.metadata @> '{"retired": true}';

-- name: CountByState :many
SELECT s.state, count(j.id)
FROM unnest(enum_range(NULL::job_state)) AS s(state) LEFT JOIN job j USING (state)
GROUP BY 1 ORDER BY 1;

-- name: LatestOfEachKind :many
SELECT DISTINCT ON (kind) kind, id, state, finished_at FROM job ORDER BY kind, finished_at DESC NULLS LAST;

-- name: PageJobs :many
SELECT id, kind, state, count(*) OVER () AS total FROM job
WHERE ($1::text IS NULL OR kind ILIKE '%' || $1 || '%') AND (run_at, id) < ($2::timestamptz, $3::bigint)
ORDER BY CASE WHEN $4::bool THEN run_at END DESC, id DESC
OFFSET $5 ROWS FETCH FIRST $6 ROWS ONLY;

-- name: JobsByTags :many
SELECT id, tags[1:3], args ->> 'user' AS who, args #>> '{a,b}' FROM job WHERE tags && $1 AND NOT args ?| $2::text[];

-- name: JobsByPath :many
SELECT id, jsonb_path_query_first(args, '$.items[*] ? (@.qty > 1)') FROM job WHERE args @? $1::jsonpath;

-- name: JobErrors :many
SELECT j.id, e.n, e.error ->> 'message' AS message
FROM job j CROSS JOIN LATERAL unnest(j.errors) WITH ORDINALITY e(error, n) WHERE j.id = $1;

-- name: ArgumentKeys :many
SELECT key, jsonb_typeof(value), count(*) FROM job, jsonb_each(args) WHERE kind = $1 GROUP BY key, 2;

-- name: ArgumentPairs :many
SELECT id, (jsonb_each_text(args)).* FROM job WHERE id = $1;

-- name: DueJobs :many
SELECT d.id, d.kind FROM queue q, LATERAL due_jobs(q.name, $1) d WHERE q.paused_at IS NULL;

-- name: DueJobsOfQueue :many
SELECT * FROM due_jobs($1, 10);

-- name: Throughput :many
SELECT minute, coalesce(n, 0) AS finished
FROM generate_series(date_trunc('minute', now()) - interval '1 hour', now(), '1 minute') AS minute
LEFT JOIN (SELECT date_trunc('minute', at) AS minute, count(*) AS n FROM job_event GROUP BY 1) e USING (minute)
ORDER BY minute;

-- name: Latency :many
SELECT queue, percentile_cont(ARRAY[0.5, 0.99]) WITHIN GROUP (ORDER BY extract(epoch FROM started_at - run_at)),
       mode() WITHIN GROUP (ORDER BY kind)
FROM job WHERE started_at IS NOT NULL GROUP BY ROLLUP (queue);

-- name: EventGaps :many
SELECT state, at - lag(at) OVER w AS waited, first_value(state) OVER w
FROM job_event WHERE job_id = $1 WINDOW w AS (PARTITION BY job_id ORDER BY at);

-- name: OldEvents :many
SELECT e.* FROM ONLY job_event_2024 e WHERE e.at::date = $1::date;

-- name: SampleEvents :one
SELECT count(*) * 100 AS estimate FROM job_event TABLESAMPLE SYSTEM (1) REPEATABLE (7);

-- name: PruneEvents :execrows
DELETE FROM job_event WHERE at < CURRENT_TIMESTAMP - $1::interval;

-- name: Blockers :many
WITH RECURSIVE needs (id, depth) AS (
    SELECT needs_id, 1 FROM job_dependency WHERE job_id = $1
    UNION ALL
    SELECT d.needs_id, depth + 1 FROM job_dependency d JOIN needs n ON d.job_id = n.id
) SEARCH DEPTH FIRST BY id SET place CYCLE id SET looped USING trail
SELECT id, depth, looped FROM needs ORDER BY place;

-- name: Runnable :many
SELECT id FROM job j
WHERE 'completed' = ALL (SELECT n.state FROM job_dependency d JOIN job n ON n.id = d.needs_id WHERE d.job_id = j.id);

-- name: AddDependencies :exec
INSERT INTO job_dependency SELECT $1, unnest($2::bigint[]) ON CONFLICT ON CONSTRAINT job_dependency_pkey DO NOTHING;

-- name: QueueDepths :many
SELECT d.*, age(now(), oldest) FROM queue_depth d ORDER BY waiting DESC;

-- name: UpsertQueue :one
INSERT INTO queue AS q (name, metadata) VALUES ($1, $2)
ON CONFLICT (name) DO UPDATE SET metadata = q.metadata || excluded.metadata, updated_at = now()
WHERE q.metadata IS DISTINCT FROM excluded.metadata
RETURNING *;

-- name: RenameQueue :exec
UPDATE queue SET name = $2 WHERE name = $1;

-- name: PauseQueues :execrows
UPDATE queue SET paused_at = now() WHERE CASE WHEN $1::text = '*' THEN true ELSE name = $1 END;

-- name: Heartbeat :one
UPDATE worker SET seen_at = now(), queues = $2 WHERE id = $1 RETURNING id, host(host), seen_at;

-- name: WorkersInNetwork :many
SELECT id, host, array_to_string(queues, ', ') FROM worker WHERE host <<= $1::cidr AND $2 = ANY (queues);

-- name: ReapWorkers :many
DELETE FROM worker WHERE seen_at < now() - interval '5' minute RETURNING id;

-- name: ElectLeader :execrows
MERGE INTO leader l USING (VALUES ($1::text, $2::uuid)) AS v (name, worker_id) ON l.name = v.name
WHEN MATCHED AND l.expires_at < now() THEN UPDATE SET worker_id = v.worker_id, expires_at = now() + '30s'
WHEN NOT MATCHED THEN INSERT (name, worker_id, expires_at) VALUES (v.name, v.worker_id, now() + '30s');

-- name: IsLeader :one
SELECT EXISTS (SELECT FROM leader WHERE worker_id = $1 AND expires_at > now());

-- name: UniqueKey :one
SELECT encode(digest($1::text || $2::jsonb::text, 'sha256'), 'hex'), gen_random_uuid();
