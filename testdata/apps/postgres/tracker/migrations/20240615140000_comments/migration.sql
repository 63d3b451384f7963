DO $$ BEGIN
 CREATE TYPE "public"."Role" AS ENUM('OWNER', 'MEMBER');
EXCEPTION
 WHEN duplicate_object THEN null;
END $$;
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS "Membership" (
	"projectId" integer NOT NULL,
	"userId" text NOT NULL,
	"role" "Role" DEFAULT 'MEMBER' NOT NULL,
	CONSTRAINT "Membership_pk" PRIMARY KEY("projectId","userId")
);
--> statement-breakpoint
CREATE TABLE IF NOT EXISTS "Comment" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"issueId" integer NOT NULL,
	"authorId" text NOT NULL,
	"text" text NOT NULL,
	"createdAt" timestamp DEFAULT now() NOT NULL
);
--> statement-breakpoint
DO $$ BEGIN
 ALTER TABLE "Comment" ADD CONSTRAINT "Comment_issue_fk" FOREIGN KEY ("issueId") REFERENCES "public"."Issue"("id") ON DELETE cascade ON UPDATE no action;
EXCEPTION
 WHEN duplicate_object THEN null;
END $$;
--> statement-breakpoint
DO $$
DECLARE
    unfinished integer;
BEGIN
    IF EXISTS (SELECT 1 FROM information_schema.columns WHERE table_name = 'Comment' AND column_name = 'text') THEN
        ALTER TABLE "Comment" RENAME COLUMN "text" TO "body";
    END IF;
    IF NOT EXISTS (SELECT 1 FROM information_schema.columns WHERE table_name = 'Comment' AND column_name = 'reactions') THEN
        EXECUTE 'ALTER TABLE "Comment" ADD COLUMN "reactions" jsonb NOT NULL DEFAULT ''{}''';
    END IF;
    SELECT count(*) INTO unfinished FROM "Issue" WHERE "status" = 'DONE' AND "closedAt" IS NULL;
    IF unfinished > 0 THEN
        UPDATE "Issue" SET "closedAt" = "createdAt" WHERE "status" = 'DONE';
    END IF;
END
$$;
