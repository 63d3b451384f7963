#include "src/drivers/mysql/dsn.h"

#include <gtest/gtest.h>

#include "src/base/scalar_text.h"
#include "src/drivers/mysql/grants.h"
#include "src/drivers/postgres/dsn.h"
#include "src/drivers/sqlite/dsn.h"

namespace guard {
namespace {

using Options = std::vector<DsnOption>;

TEST(MysqlDsn, ReadsBothForms) {
  struct Case {
    std::string_view text, user, password, host;
    uint16_t port;
    std::string_view socket, database;
  };
  for (const Case& wanted : std::initializer_list<Case>{
           {"/shop", "", "", "127.0.0.1", 3306, "", "shop"},
           {"ada:pw@/shop", "ada", "pw", "127.0.0.1", 3306, "", "shop"},
           {"ada:p@s/s:%41?@tcp(db:3307)/shop?parseTime=true", "ada", "p@s/s:%41?", "db", 3307, "", "shop"},
           {"ada@tcp([::1]:3307)/", "ada", "", "::1", 3307, "", ""},
           {"ada@unix(/run/my.sock)/shop", "ada", "", "127.0.0.1", 3306, "/run/my.sock", "shop"},
           {"mysql://ada:p%40ss@db/shop?tls=true", "ada", "p@ss", "db", 3306, "", "shop"},
           {"mariadb://ada@[::1]:3307", "ada", "", "::1", 3307, "", ""},
           {"mysql://ada:pw@tcp(db:3307)/shop", "ada", "pw", "db", 3307, "", "shop"},
       }) {
    SCOPED_TRACE(wanted.text);
    const auto dsn = mysql_driver::parse_dsn(wanted.text);
    ASSERT_TRUE(dsn);
    EXPECT_EQ(std::tie(dsn->user, dsn->password, dsn->host, dsn->port, dsn->socket, dsn->database),
              std::tie(wanted.user, wanted.password, wanted.host, wanted.port, wanted.socket, wanted.database));
  }
}

TEST(MysqlDsn, TellsClientOptionsFromVariables) {
  const auto dsn = mysql_driver::parse_dsn("/shop?timeout=1500ms&allowAllFiles=true&loc=Local&wait_timeout=9&tls=true");
  ASSERT_TRUE(dsn);
  EXPECT_EQ(dsn->variables, (Options{{"wait_timeout", "9"}}));
  EXPECT_EQ(dsn->connect_timeout_seconds, 2);
  EXPECT_EQ(dsn->tls, mysql_driver::Tls::Verified);
}

TEST(MysqlDsn, RefusesWithoutQuoting) {
  for (const std::string_view text : {"hunter2", "a:hunter2@tcp(db/shop", "a@hunter2(db)/shop",
                                      "a@tcp(db:hunter2)/shop", "/shop?tls=hunter2", "/shop?hunter2;=1"}) {
    const auto dsn = mysql_driver::parse_dsn(text);
    ASSERT_FALSE(dsn) << text;
    EXPECT_EQ(dsn.error().message.find("hunter2"), std::string::npos);
  }
}

TEST(PostgresDsn, ReadsBothForms) {
  const auto pairs = postgres_driver::parse_dsn(R"(host = h password='a \'b' database=d pool_max_conns=2 user=x\ y)");
  ASSERT_TRUE(pairs);
  EXPECT_EQ(pairs->options, (Options{{"host", "h"}, {"password", "a 'b"}, {"dbname", "d"}, {"user", "x y"}}));
  const auto url = postgres_driver::parse_dsn("postgres://u:p?w@h1,h2:5433/d?timezone=Europe%2FParis&sslmode=require");
  ASSERT_TRUE(url);
  EXPECT_EQ(url->url, "postgres://u:p?w@h1,h2:5433/d");
  EXPECT_EQ(url->options, (Options{{"timezone", "Europe/Paris"}, {"sslmode", "require"}}));
  for (const std::string_view text : {"shop", "host='h", "mysql://h/d?a=b"}) {
    EXPECT_FALSE(postgres_driver::parse_dsn(text)) << text;
  }
}

TEST(SqliteDsn, KeepsOnlyHarmlessPragmas) {
  const auto dsn = sqlite_driver::parse_dsn(
      "sqlite:///a%20b.db?_pragma=writable_schema(1)&_pragma=busy_timeout%3D7&_journal=OFF&_fk=on&mode=rwc");
  ASSERT_TRUE(dsn);
  EXPECT_EQ(dsn->file, "/a b.db");
  EXPECT_EQ(dsn->pragmas, std::vector<std::string>{"foreign_keys=on"});
  EXPECT_EQ(dsn->busy_timeout_ms, 7);
  EXPECT_FALSE(sqlite_driver::parse_dsn("a.db?_fk=1;PRAGMA writable_schema=1"));
  EXPECT_FALSE(sqlite_driver::parse_dsn("file:?mode=rw"));
}

TEST(MysqlGrants, ReadsNamesWhateverTheyHold) {
  Credential credential;
  for (const std::string_view line : {
           "GRANT USAGE ON *.* TO `u`@`%` IDENTIFIED BY PASSWORD '*AB'",
           "GRANT `a ON b`@`%`,`c`@`%` TO `u`@`%`",
           "GRANT SELECT (`a, ``b`, `c`), DELETE ON `d`.`x TO y` TO `u`@`%`",
           "GRANT EXECUTE ON FUNCTION `d`.`f` TO `u`@`%`",
           "GRANT ALL PRIVILEGES ON `d`.* TO `u`@`%`",
           "GRANT BACKUP_ADMIN,FILE ON *.* TO `u`@`%`",
       }) {
    mysql_driver::add_grant(line, credential);
  }
  std::vector<std::string> held;
  held.reserve(credential.privileges.size());
  for (const auto& one : credential.privileges) held.push_back(one.action + "|" + one.name + "|" + one.column);
  EXPECT_EQ(held, (std::vector<std::string>{"SELECT|x TO y|a, `b", "SELECT|x TO y|c", "DELETE|x TO y|", "EXECUTE|f|",
                                            "BACKUP_ADMIN||"}));
  EXPECT_EQ(credential.dangers, (std::vector<std::string>{"holds ALL PRIVILEGES on d.*", "holds FILE"}));
}

TEST(AppendNumber, SpellsOrdinaryNumbersOut) {
  std::string text;
  for (const double number : {100000.0, -0.0000012345678901234567, 1e300}) append_number(text += ' ', number);
  EXPECT_EQ(text, " 100000 -0.0000012345678901234567 1e+300");
}

TEST(UtcTimestamp, CrossesDaysAndKeepsTheFraction) {
  EXPECT_EQ(utc_timestamp("2023-12-31T23:30:05.000000001-01:00"), "2024-01-01 00:30:05.000000001");
  EXPECT_EQ(utc_timestamp("1960-01-01T00:00:00+00:01"), "1959-12-31 23:59:00");
  EXPECT_EQ(utc_timestamp("2024-01-01T00:00:00+0100"), std::nullopt);
}

}  // namespace
}  // namespace guard
