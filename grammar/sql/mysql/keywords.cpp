#include "grammar/sql/mysql/keywords.h"

#include "grammar/sql/descent/word_table.h"

namespace guard::sql::mysql {
namespace {

using enum Keyword::Flag;
using Group = descent::WordGroup<Keyword>;
using Table = descent::WordTable<Keyword, 4096>;

constexpr auto mysql_groups = std::to_array<Group>({
#include "grammar/sql/mysql/derived/mysql.inc"
});
constexpr auto mariadb_groups = std::to_array<Group>({
#include "grammar/sql/mysql/derived/mariadb.inc"
});
constexpr Table mysql_words(mysql_groups);
constexpr Table mariadb_words(mariadb_groups);

}  // namespace

Keyword find_keyword(Dialect dialect, std::string_view word) {
  return (dialect == Dialect::Mariadb ? mariadb_words : mysql_words)[word];
}

}  // namespace guard::sql::mysql
