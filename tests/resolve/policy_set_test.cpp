#include "src/model/policy_set.h"

#include <gtest/gtest.h>

namespace guard {
namespace {

class Policies : public testing::Test {
 protected:
  TableEntry entry(const char* schema, const char* table, Access access) const {
    return {{schema, table}, access, here};
  }
  Access access(const char* schema, const char* table) const { return set.access({schema, table}).access; }

  const Source source{"policy.kdl", ""};
  const Location here{&source, {}};
  Policy first{.location = here};
  Policy second{.location = here};
  PolicySet set;
};

TEST_F(Policies, WithNoneTheGrantDecides) { EXPECT_EQ(access("", "orders"), Access::Write); }

TEST_F(Policies, TheStrictestMatchingEntryWins) {
  first.tables = {entry("", "orders", Access::Write), entry("archive", "orders", Access::None)};
  set.add(first);
  EXPECT_EQ(access("public", "ORDERS"), Access::Write);
  EXPECT_EQ(access("archive", "orders"), Access::None);
  EXPECT_EQ(access("", "orders"), Access::None);
  EXPECT_EQ(access("", "users"), Access::Read);
}

TEST_F(Policies, AQualifiedEntryGrantsAnUnqualifiedNameOnlyInTheDefaultSchema) {
  first.tables = {entry("public", "orders", Access::Write), entry("staging", "users", Access::Write)};
  set.add(first);
  EXPECT_EQ(access("", "orders"), Access::Write);
  EXPECT_EQ(access("", "users"), Access::Read);
}

TEST_F(Policies, ADeniedColumnIsFoundHoweverItStartsOrEnds) {
  first.denied_columns = {{{"", "*"}, "etage", here}, {{"", "*"}, "api_*_key", here}};
  set.add(first);
  for (const char* column : {"etage", "ETAGE", "\u00e9tage", "etag\u00c9", "etage\u0301", "API_old_KEY", ""})
    EXPECT_NE(set.column_denial({"", "users"}, column), nullptr) << column;
  for (const char* column : {"estate", "pin_hash"}) EXPECT_EQ(set.column_denial({"", "users"}, column), nullptr);
  second.denied_columns = {{{"", "*"}, "*_hash", here}};
  set.add(second);
  EXPECT_NE(set.column_denial({"", "users"}, "pin_hash"), nullptr);
}

TEST_F(Policies, ASecondPolicyNeverWidens) {
  first.tables = {entry("", "orders", Access::Write), entry("", "pg_class", Access::Read)};
  first.allowed_functions = {{"st_*", here}};
  first.expose_schema = true;
  first.limits.max_rows = {500, here};
  second.limits.max_rows = {50, here};
  set.add(first);
  EXPECT_TRUE(set.allows_function("", "st_area", false));
  EXPECT_FALSE(set.allows_function("", "st_area", true));
  EXPECT_EQ(set.max_rows({}), 500);
  set.add(second);
  EXPECT_EQ(access("", "orders"), Access::Read);
  EXPECT_FALSE(set.allows_function("", "st_area", false));
  EXPECT_FALSE(set.names_catalog({"", "pg_class"}, true));
  EXPECT_FALSE(set.exposes_schema());
  EXPECT_EQ(set.max_rows(Located<uint32_t>{100, here}), 50);
  EXPECT_EQ(set.max_rows(Located<uint32_t>{10, here}), 10);
}

TEST_F(Policies, AnApplicationsTableDoesNotOpenACatalogOfItsName) {
  first.tables = {entry("", "user", Access::Read), entry("", "*", Access::Read), entry("sys", "*", Access::Read)};
  set.add(first);
  EXPECT_FALSE(set.names_catalog({"mysql", "user"}, false));
  EXPECT_FALSE(set.names_catalog({"", "pg_authid"}, true));
  EXPECT_TRUE(set.names_catalog({"sys", "version"}, false));
}

}  // namespace
}  // namespace guard
