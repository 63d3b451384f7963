#include "src/lsp/completion.h"

#include <cctype>

namespace guard::lsp {
namespace {

using guardfile::Place;

Span word_before(std::string_view text, uint32_t offset, std::string_view punctuation) {
  const auto is_part = [&](char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || byte >= 0x80 || punctuation.find(c) != std::string_view::npos;
  };
  Span word{offset, offset};
  while (word.begin > 0 && is_part(text[word.begin - 1])) --word.begin;
  return word;
}

void add_nodes(const Cursor& cursor, std::vector<Completion>& items) {
  if (cursor.place == Place::Nowhere) return;
  for (const guardfile::NodeSpec& node : guardfile::block_at(cursor.place).nodes) {
    const kdl::Node stated = cursor.parent.child(node.name);
    if (node.name == guardfile::any_name || (stated && stated != cursor.node && !guardfile::may_repeat(node.count)))
      continue;
    items.push_back({std::string(node.name), ItemKind::Node, guardfile::synopsis(node), std::string(node.doc)});
  }
}

void add_words(const guardfile::ValueSpec* value, std::vector<Completion>& items) {
  if (value == nullptr) return;
  for (const std::string_view word : value->words) items.push_back({std::string(word)});
  if (value->type == guardfile::Type::Boolean) items.insert(items.end(), {{"#true"}, {"#false"}});
}

void add_policy_names(const Cursor& cursor, const catalog::Catalog& catalog, size_t position,
                      std::vector<Completion>& items) {
  const std::string_view node = cursor.node.name();
  for (const catalog::Relation* relation : catalog.relations()) {
    if (node == "table" && position == 0) items.push_back({relation->name, ItemKind::Table});
    if (node != "deny-column" && (node != "scope" || position > 0)) continue;
    for (const catalog::Column* column : relation->columns) {
      items.push_back({relation->name + "." + column->name, ItemKind::Column, std::string(column->declared_type)});
    }
  }
}

void add_entries(const Cursor& cursor, const compile::Analysis& analysis, std::string_view before,
                 std::vector<Completion>& items) {
  const guardfile::NodeSpec& spec = *cursor.spec;
  if (before.ends_with('"')) before.remove_suffix(1);
  if (before.ends_with('=')) {
    const Span key = word_before(before, before.size() - 1, "-_");
    return add_words(guardfile::find_property(spec, before.substr(key.begin, key.size())), items);
  }
  size_t position = 0;
  for (const kdl::Value& argument : cursor.node.arguments())
    position += argument.location.span.end < cursor.offset ? 1 : 0;
  add_words(guardfile::find_argument(spec, position), items);
  if (cursor.place == Place::Policy && analysis.catalog) add_policy_names(cursor, *analysis.catalog, position, items);
  if (cursor.entry.value && cursor.entry.value.location.text().starts_with('"')) return;
  for (const guardfile::ValueSpec& property : spec.properties) {
    if (property.name == guardfile::any_name || cursor.node.property(property.name)) continue;
    items.push_back({std::string(property.name), ItemKind::Property, guardfile::expectation(property),
                     std::string(property.doc), std::string(property.name) + "="});
  }
}

}  // namespace

Completions complete(const Source& source, const Cursor& cursor, const compile::Analysis& analysis) {
  const std::string_view text = source.text();
  if (cursor.statement) return {word_before(text, cursor.offset, "_"), complete_sql(cursor, analysis)};
  Completions completions{word_before(text, cursor.offset, "-_.#")};
  if (!cursor.node || cursor.touches(cursor.node.name_location())) {
    add_nodes(cursor, completions.items);
  } else if (cursor.spec != nullptr) {
    add_entries(cursor, analysis, text.substr(0, completions.replaced.begin), completions.items);
  }
  return completions;
}

}  // namespace guard::lsp
