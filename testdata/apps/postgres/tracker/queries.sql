-- name: FindUser :one
SELECT "public"."User"."id", "public"."User"."name" FROM "public"."User" WHERE ("public"."User"."email" = $1 AND 1=1) LIMIT $2 OFFSET $3;

-- name: CountUsers :one
SELECT COUNT(*) FROM (SELECT "User"."id" FROM "User" WHERE "User"."name" IS NOT NULL OFFSET $1) AS "sub";

-- name: ListIssues :many
SELECT i.*, u."name" AS "assigneeName" FROM "Issue" i LEFT OUTER JOIN "User" u ON u."id" = i."assigneeId"
WHERE i."projectId" = $1 AND i."status" = CAST($2::text AS "public"."Status") ORDER BY i."order", i."id";

-- name: IssuesWithCounts :many
SELECT "Issue"."id", COALESCE("aggr"."_count", 0) AS "comments" FROM "Issue"
LEFT JOIN (SELECT "issueId", COUNT(*) AS "_count" FROM "Comment" WHERE 1=1 GROUP BY "issueId") AS "aggr" ON ("Issue"."id" = "aggr"."issueId");

-- name: IssuesWithRelations :many
SELECT "t1"."id", "Issue_comments"."data" AS "comments" FROM "public"."Issue" AS "t1"
LEFT JOIN LATERAL (
    SELECT COALESCE(JSONB_AGG("data"), '[]') AS "data"
    FROM (SELECT JSONB_BUILD_OBJECT('id', "t3"."id", 'body', "t3"."body") AS "data"
          FROM (SELECT "t2".* FROM "public"."Comment" AS "t2" WHERE "t1"."id" = "t2"."issueId") AS "t3") AS "t4"
) AS "Issue_comments" ON true;

-- name: IssuesByLabel :many
SELECT "id" FROM "Issue" WHERE ("id") IN (SELECT "t0"."A" FROM "_IssueToLabel" AS "t0" INNER JOIN "Label" AS "j0" ON ("j0"."id") = ("t0"."B") WHERE "j0"."name" IN ($1, $2));

-- name: IssuesWithAllLabels :many
SELECT "A" FROM "_IssueToLabel" GROUP BY "A" HAVING array_agg("B") @> $1::int[];

-- name: IssueLabels :many
SELECT i.id, string_agg(DISTINCT l.name, ', ' ORDER BY l.name), array_remove(array_agg(l.id), NULL)
FROM "Issue" i LEFT JOIN "_IssueToLabel" x ON x."A" = i.id LEFT JOIN "Label" l ON l.id = x."B" GROUP BY i.id;

-- name: SetLabels :exec
WITH dropped AS (DELETE FROM "_IssueToLabel" WHERE "A" = $1 AND "B" <> ALL ($2::int[]))
INSERT INTO "_IssueToLabel" ("A", "B") SELECT $1, label FROM unnest($2::int[]) label ON CONFLICT DO NOTHING;

-- name: CreateIssue :one
INSERT INTO "public"."Issue" ("projectId", "title", "order")
VALUES ($1, $2, (SELECT COALESCE(MAX("order"), 0) + 1 FROM "Issue" WHERE "projectId" = $1))
RETURNING "public"."Issue"."id", "public"."Issue"."status"::text;

-- name: CloneIssues :many
INSERT INTO "Issue" ("projectId", "title", "estimate") (SELECT $2::int, "title", "estimate" FROM "Issue" WHERE "projectId" = $1) RETURNING id;

-- name: Renumber :execrows
UPDATE "Issue" SET "order" = ranked.n
FROM (SELECT id, row_number() OVER (ORDER BY "order") AS n FROM "Issue" WHERE "projectId" = $1) ranked
WHERE ranked.id = "Issue".id;

-- name: CloseIssue :one
UPDATE "Issue" AS new SET "status" = 'DONE', "closedAt" = timezone('utc', now()) FROM "Issue" AS old
WHERE new.id = old.id AND new.id = $1 RETURNING old."status" AS "was", new."status";

-- name: Unwatch :exec
UPDATE "Issue" SET "watchers" = array_remove("watchers", $2), "assigneeId" = DEFAULT WHERE "id" = $1;

-- name: DeleteProject :exec
DELETE FROM "public"."Project" WHERE ("public"."Project"."id" = $1 AND 1=1);

-- name: SetSetting :exec
UPDATE "Project" SET "settings" = jsonb_strip_nulls(jsonb_set("settings" - 'legacy' #- '{a,b}', ARRAY[$2::text], to_jsonb($3::text), true)) WHERE id = $1;

-- name: SetFlag :exec
UPDATE "Project" SET "settings"['beta'] = 'true' WHERE "key" = upper($1);

-- name: Columns :many
SELECT p."key", c.value ->> 'name' AS name, c.ordinality FROM "Project" p, jsonb_array_elements(p."settings" -> 'columns') WITH ORDINALITY c;

-- name: Integrations :many
SELECT jsonb_array_elements_text("settings"['hooks']) AS hook, jsonb_object_keys("settings") FROM "Project";

-- name: Subtasks :many
WITH RECURSIVE sub AS NOT MATERIALIZED (
    SELECT id, "parentId", 0 AS depth FROM "Issue" WHERE id = $1
    UNION SELECT i.id, i."parentId", depth + 1 FROM sub, "Issue" i WHERE i."parentId" = sub.id AND depth < 10
) SELECT * FROM sub;

-- name: Burndown :many
SELECT d::date AS day, sum(i.estimate) FILTER (WHERE i."closedAt" IS NULL OR i."closedAt" > d)::float8 AS remaining
FROM generate_series($1::date, $2::date, interval '1 day') d CROSS JOIN "Issue" i GROUP BY d ORDER BY d;

-- name: CycleTime :one
SELECT justify_interval(avg("closedAt" - "createdAt")), stddev(date_part('day', "closedAt" - "createdAt")), count(*) FILTER (WHERE "closedAt" ISNULL) FROM "Issue";

-- name: Activity :many
(SELECT 'issue' AS type, id::text, title AS text, "createdAt" FROM "Issue" ORDER BY "createdAt" DESC LIMIT 20)
UNION ALL
(SELECT 'comment', id::text, left(body, 80), "createdAt" FROM "Comment" ORDER BY "createdAt" DESC LIMIT 20)
ORDER BY "createdAt" DESC LIMIT 20;

-- name: Mentions :many
SELECT DISTINCT u.id, u.name FROM "Comment" c, regexp_matches(c.body, '@(\w+)', 'g') AS m
JOIN "User" u ON u.name = m[1] WHERE c."issueId" = $1;

-- name: React :exec
UPDATE "Comment" SET reactions = reactions || jsonb_build_object($2::text, coalesce((reactions ->> $2)::int, 0) + 1) WHERE id = $1;

-- name: AddComment :one
INSERT INTO "Comment" ("issueId", "authorId", "body")
SELECT i.id, m."userId", $3 FROM "Issue" i JOIN "Membership" m USING ("projectId") WHERE i.id = $1 AND m."userId" = $2
RETURNING id, extract(epoch FROM "createdAt")::bigint;

-- name: Members :many
SELECT u.id, u.email, m.role, m.role = 'OWNER' AS "isOwner", md5(lower(u.email)) FROM "Membership" m RIGHT JOIN "User" u ON u.id = m."userId"
ORDER BY m.role USING <, lower(u.name) NULLS FIRST;

-- name: SyncMembers :exec
MERGE INTO "Membership" m
USING json_to_recordset($2) AS s ("userId" text, role "Role") ON m."projectId" = $1 AND m."userId" = s."userId"
WHEN MATCHED AND s.role IS NULL THEN DELETE
WHEN MATCHED THEN UPDATE SET role = s.role
WHEN NOT MATCHED THEN INSERT VALUES ($1, s."userId", s.role);

-- name: Dashboard :one
SELECT (SELECT count(*) FROM "Issue"), (SELECT max("createdAt") AS newest FROM "Comment"), ARRAY(SELECT "key" FROM "Project"),
       CASE WHEN $1::int > 0 THEN 'some' END, 1 + 1, DATE '2024-01-31', ROW(1, 2), localtime(0);

-- name: Statuses :many
VALUES ('OPEN'::"Status", 1), ('STARTED', 2), ('DONE', 3) ORDER BY column2;

-- name: Workload :many
SELECT row_to_json(w) FROM (SELECT u.name, count(i.*) AS issues FROM "User" u JOIN "Issue" i ON i."assigneeId" = u.id GROUP BY u.name) w;

-- name: TitlesLike :many
SELECT id, overlay(title PLACING '…' FROM 20), position($1 IN title), normalize(title, NFC) FROM "Issue"
WHERE title SIMILAR TO $2 OR title ILIKE ANY ($3::text[]) OR title ^@ $1;
