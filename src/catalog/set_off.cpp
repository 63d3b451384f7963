#include "src/catalog/set_off.h"

#include <unordered_set>

#include "src/catalog/apply.h"
#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

class Chain {
 public:
  explicit Chain(Store& store) : store_(store) {}

  void add_text(std::string_view sql) { texts_.push_back(sql); }

  void add_routines(std::string_view name) {
    for (const StoredFunction* routine : store_.routines_spelt(name)) {
      if (routine->written != nullptr && seen_.insert(routine).second) routines_.push_back(routine);
    }
  }

  std::vector<const StoredFunction*> follow() && {
    for (size_t next = 0; !texts_.empty() || next < routines_.size();) {
      while (next < routines_.size()) follow(routines_[next++]->written->code);
      for (const std::string_view text : std::exchange(texts_, {})) follow(text);
    }
    std::erase_if(routines_, [](const StoredFunction* routine) { return !holds_ddl(routine->written->code); });
    return std::move(routines_);
  }

 private:
  void follow(const ddl::Code& code) {
    if (code.effects == nullptr) return;
    for (const ddl::Change& change : code.effects->changes) {
      if (const auto* call = std::get_if<ddl::Invoke>(&change.node)) add_routines(qualified(call->name).name);
      if (const auto* write = std::get_if<ddl::Write>(&change.node)) add_text(write->text);
    }
  }

  void follow(std::string_view sql) {
    const std::string text = ascii_lower(sql);
    const auto words = split_words(text);
    const bool may_cascade = has_word(text, "delete") || has_word(text, "update") || has_word(text, "truncate");
    for (size_t i = 0; i < words.size(); ++i) {
      if (i + 1 < words.size() && words[i + 1] == "(") add_routines(words[i]);
      for (StoredRelation* relation : store_.relations_spelt(words[i])) add_relation(*relation, may_cascade);
    }
  }

  void add_relation(StoredRelation& named, bool may_cascade) {
    for (std::vector pending{&named}; !pending.empty();) {
      StoredRelation& relation = *pending.back();
      pending.pop_back();
      if (may_cascade && cascaded_.insert(&relation).second) add_referrers(relation, pending);
      if (!seen_.insert(&relation).second) continue;
      for (const auto& kin : {relation.parents, relation.children}) {
        for (const Relation* relative : kin) pending.push_back(&stored(relative));
      }
      if (relation.query) add_text(relation.query->text);
      for (const StoredTrigger& trigger : relation.own_triggers) {
        add_routines(qualified(trigger.written->function).name);
        add_text(trigger.written->code.text);
      }
    }
  }

  void add_referrers(const StoredRelation& parent, std::vector<StoredRelation*>& pending) {
    if (cascaded_.size() == 1) index_cascades();
    for (auto [entry, end] = referrers_.equal_range(&parent); entry != end; ++entry) pending.push_back(entry->second);
  }

  void index_cascades() {
    for (StoredRelation* table : store_.live_relations()) {
      for (const StoredForeignKey& key : table->foreign_keys) {
        if (key.on_delete == KeyAction::None && key.on_update == KeyAction::None) continue;
        referrers_.emplace(store_.relation_then(qualified(key.written->parent), key.viewpoint), table);
      }
    }
  }

  Store& store_;
  std::vector<std::string_view> texts_;
  std::vector<const StoredFunction*> routines_;
  std::unordered_set<const void*> seen_;
  std::unordered_set<const StoredRelation*> cascaded_;
  std::unordered_multimap<const StoredRelation*, StoredRelation*> referrers_;
};

}  // namespace

bool bears_on_schema(const ddl::Change& change) {
  return !ddl::is_any_of<ddl::Invoke, ddl::Write, ddl::SetSearchPath, ddl::Transaction, const ddl::Lookup*>(change);
}

bool holds_ddl(const ddl::Code& code) {
  return code.effects != nullptr && std::ranges::any_of(code.effects->changes, bears_on_schema);
}

std::vector<const StoredFunction*> ddl_routines_set_off(Store& store, ddl::Write write) {
  Chain chain(store);
  chain.add_text(write.text);
  return std::move(chain).follow();
}

std::vector<const StoredFunction*> ddl_routines_set_off(Store& store, sql::Path function) {
  Chain chain(store);
  chain.add_routines(qualified(function).name);
  return std::move(chain).follow();
}

}  // namespace guard::catalog
