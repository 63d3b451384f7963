#include "src/catalog/set_off.h"

#include <utility>

#include "src/catalog/words.h"

namespace guard::catalog {

bool bears_on_schema(const ddl::Change& change) {
  return !ddl::is_any_of<ddl::Invoke, ddl::Write, ddl::SetSearchPath, ddl::Transaction, const ddl::Lookup*>(change);
}

bool holds_ddl(const ddl::Code& code) {
  return code.effects != nullptr && std::ranges::any_of(code.effects->changes, bears_on_schema);
}

std::vector<const StoredFunction*> SetOff::by(ddl::Write write) {
  texts_.push_back(write.text);
  return follow();
}

std::vector<const StoredFunction*> SetOff::by(sql::Path function) {
  add_routines(qualified(function).name);
  return follow();
}

std::vector<const StoredFunction*> SetOff::follow() {
  for (size_t next = 0; !texts_.empty() || next < routines_.size();) {
    while (next < routines_.size()) follow(routines_[next++]->written->code);
    for (const std::string_view text : std::exchange(texts_, {})) follow(text);
  }
  std::erase_if(routines_, [](const StoredFunction* routine) { return !holds_ddl(routine->written->code); });
  return std::exchange(routines_, {});
}

void SetOff::follow(const ddl::Code& code) {
  if (code.effects == nullptr) return;
  for (const ddl::Change& change : code.effects->changes) {
    if (const auto* call = std::get_if<ddl::Invoke>(&change.node)) add_routines(qualified(call->name).name);
    if (const auto* write = std::get_if<ddl::Write>(&change.node)) texts_.push_back(write->text);
  }
}

void SetOff::follow(std::string_view sql) {
  store_.spend(sql.size());
  const std::string text = ascii_lower(sql);
  const auto words = split_words(text);
  const bool may_cascade = has_word(text, "delete") || has_word(text, "update") || has_word(text, "truncate");
  for (size_t i = 0; i < words.size(); ++i) {
    if (i + 1 < words.size() && words[i + 1] == "(") add_routines(words[i]);
    for (const StoredRelation* relation : store_.relation_names().holders(words[i]))
      add_relation(*relation, may_cascade);
  }
  if (!may_cascade || !seen_.insert(&store_.cascades_from_unknown).second) return;
  for (const StoredRelation* table : store_.cascades_from_unknown) add_relation(*table, true);
}

void SetOff::add_routines(std::string_view name) {
  for (const StoredFunction* routine : store_.routine_names().holders(name)) {
    if (routine->written != nullptr && seen_.insert(routine).second) routines_.push_back(routine);
  }
}

void SetOff::add_relation(const StoredRelation& named, bool may_cascade) {
  struct Visit {
    const StoredRelation* relation = nullptr;
    bool written = true;  // or else only the parent of one that is, which leaves its other children alone
  };
  for (std::vector<Visit> pending{{&named}}; !pending.empty();) {
    const auto [relation, written] = pending.back();
    pending.pop_back();
    store_.spend(4);
    const unsigned way = (written ? 1U : 2U) << (may_cascade ? 2 : 0);
    unsigned& ways = visits_[relation];
    if (!relation->alive() || (ways & way) != 0) continue;
    if (ways == 0) add_own_code(*relation);
    ways |= way;
    for (const Relation* parent : relation->parents) pending.push_back({&stored(parent), false});
    if (written) {
      for (const Relation* child : relation->children) pending.push_back({&stored(child)});
    }
    if (!may_cascade) continue;
    for (const StoredRelation* referrer : relation->cascades_to) pending.push_back({referrer});
  }
}

void SetOff::add_own_code(const StoredRelation& relation) {
  if (relation.query) texts_.push_back(relation.query->text);
  for (const StoredTrigger& trigger : relation.own_triggers) {
    add_routines(qualified(trigger.written->function).name);
    texts_.push_back(trigger.written->code.text);
  }
}

}  // namespace guard::catalog
