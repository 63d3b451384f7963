/*
  Warnings:

  - The value WONTFIX is removed from `Status`; it's an error if a row still has it.
*/
-- AlterEnum
BEGIN;
CREATE TYPE "Status_new" AS ENUM ('OPEN', 'STARTED', 'DONE');
ALTER TABLE "Issue" ALTER COLUMN "status" DROP DEFAULT;
ALTER TABLE "Issue" ALTER COLUMN "status" TYPE "Status_new" USING ("status"::text::"Status_new");
ALTER TYPE "Status" RENAME TO "Status_old";
ALTER TYPE "Status_new" RENAME TO "Status";
DROP TYPE "Status_old";
ALTER TABLE "Issue" ALTER COLUMN "status" SET DEFAULT 'OPEN';
COMMIT;

-- DropForeignKey
ALTER TABLE "Issue" DROP CONSTRAINT "Issue_projectId_fkey";

-- AlterTable
ALTER TABLE "Issue" ADD COLUMN     "closedAt" TIMESTAMP(3),
ADD COLUMN     "parentId" INTEGER,
ADD COLUMN     "watchers" TEXT[] DEFAULT ARRAY[]::TEXT[];
ALTER TABLE "User" ADD COLUMN     "totpSecret" BYTEA;
ALTER TABLE "_IssueToLabel" ADD CONSTRAINT "_IssueToLabel_AB_pkey" PRIMARY KEY ("A", "B");
DROP INDEX "_IssueToLabel_AB_unique";
ALTER INDEX "User_email_key" RENAME TO "User_email_unique";

ALTER TABLE "Issue" ADD CONSTRAINT "Issue_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;
