#pragma once

// The DDL that can be made out in text that no grammar accepts: newer syntax, the strings of dynamic SQL, a program.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace guard::catalog {

enum class Verb : uint8_t { Create, Alter, Drop, Rename };
enum class Subject : uint8_t { Table, View, Trigger, Routine, Schema, Other };

// Such as ALTER TABLE name ..., up to a `;` or the next phrase.
struct Phrase {
  Verb verb = Verb::Create;
  Subject subject = Subject::Other;
  std::string_view schema;
  std::string_view name;
  std::span<const std::string_view> rest;

  bool has(std::string_view word) const;
  // The last part of each dotted name that follows `word`.
  std::vector<std::string_view> names_after(std::string_view word) const;
  bool may_change_columns() const;
  std::vector<std::string_view> generated_columns() const;
  // Those that stay, but may get another type, default or nullability.
  std::vector<std::string_view> altered_columns() const;
};

// `words` come from split_words(), and must outlive the phrases.
std::vector<Phrase> outline(std::span<const std::string_view> words);

// Whether some statement among them starts with a word that changes no definition, such as UPDATE or GRANT.
bool starts_harmlessly(std::span<const std::string_view> words);

}  // namespace guard::catalog
