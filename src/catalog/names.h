#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "src/base/text.h"
#include "src/catalog/catalog.h"
#include "src/catalog/effort.h"
#include "src/catalog/words.h"

namespace guard::catalog {

struct CaselessHash {
  using is_transparent = void;
  size_t operator()(std::string_view name) const {
    size_t hash = 0;
    for (const char c : name) hash = hash * 131 + static_cast<unsigned char>(ascii_lower(c));
    return hash;
  }
};

struct CaselessEqual {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const { return equal_ignoring_ascii_case(a, b); }
};

struct CaselessLess {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const {
    const auto lower = [](char c) { return ascii_lower(c); };
    return a.size() != b.size() ? a.size() < b.size() : std::ranges::lexicographical_compare(a, b, {}, lower, lower);
  }
};

template <class Value>
using CaselessMap = std::unordered_map<std::string, Value, CaselessHash, CaselessEqual>;

// Which object had which name, and when, without regard to ASCII case. An object has a `schema` and a `name`.
template <class T>
class Names {
 public:
  struct Binding {
    T* object = nullptr;
    std::string schema;
    std::string name;
    size_t number = 0;  // in the order that they began
    Moment from = 0;
    Moment until = latest;
    // Where a rename ended it and took the references along.
    std::string next_schema;
    std::string next_name;
  };

  // Of one name, in the order that they ended, and then that they began.
  class History {
   public:
    bool empty() const { return bindings_.empty(); }
    // Those that had not ended by then, or by `latest` never did.
    auto lasting_past(Moment moment) const {
      return std::ranges::subrange(first_past(moment), bindings_.end()) | std::views::values;
    }
    const Binding* last_ended() const {
      const auto live = first_past(latest);
      return live == bindings_.begin() ? nullptr : std::prev(live)->second;
    }

    void add(Binding& binding) { bindings_.emplace(std::pair(binding.until, binding.number), &binding); }
    void remove(const Binding& binding) { bindings_.erase({binding.until, binding.number}); }

   private:
    auto first_past(Moment moment) const { return bindings_.lower_bound({moment == latest ? latest : moment + 1, 0}); }

    std::map<std::pair<Moment, size_t>, Binding*> bindings_;
  };

  struct Namesakes {
    History anywhere;
    std::map<std::string, History, CaselessLess> by_schema;

    // With no schema, in any.
    const History& in(std::optional<std::string_view> schema) const {
      if (!schema) return anywhere;
      const auto found = by_schema.find(*schema);
      return found == by_schema.end() ? none_.anywhere : found->second;
    }
  };

  explicit Names(Effort& effort) : effort_(effort) {}

  void bind(T& object, Moment now) {
    effort_.spend(sizeof(Binding));
    Binding& binding = bindings_.emplace_back(Binding{&object, object.schema, object.name, bindings_.size(), now});
    Namesakes& namesakes = by_name_[object.name];
    namesakes.anywhere.add(binding);
    namesakes.by_schema[object.schema].add(binding);
    members_[object.schema].push_back(&binding);
    const std::string_view word = first_word(object.name);
    if (word != object.name) longer_names_[std::string(word)].insert(ascii_lower(object.name));
  }

  void unbind(const T& object, Moment now, std::string_view next_schema = {}, std::string_view next_name = {}) {
    for (Binding* binding : of(object.name).in(object.schema).lasting_past(latest)) {
      effort_.spend(1);
      if (binding->object != &object) continue;
      Namesakes& namesakes = by_name_[object.name];
      const auto histories = {&namesakes.anywhere, &namesakes.by_schema[object.schema]};
      for (History* history : histories) history->remove(*binding);
      binding->until = now;
      binding->next_schema = next_schema;
      binding->next_name = next_name;
      for (History* history : histories) history->add(*binding);
      return;
    }
  }

  void rename(T& object, std::string_view schema, std::string_view name, Moment now) {
    unbind(object, now);
    object.schema = schema;
    object.name = name;
    bind(object, now);
  }

  const Namesakes& of(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? none_ : found->second;
  }

  std::vector<T*> holders(std::string_view name) const {
    std::vector<T*> objects;
    add_holders(name, objects);
    return objects;
  }

  // Those of this exact name that have the schema among their `other_schemas`.
  std::vector<T*> maybe_in(std::string_view schema, std::string_view name) const {
    std::vector<T*> objects = holders(name);
    std::erase_if(objects, [&](const T* object) {
      return object->name != name || std::ranges::count(object->other_schemas, schema) == 0;
    });
    return objects;
  }

  // Those whose names stand as words in a lower-case text.
  std::vector<T*> named_in(std::string_view text) const {
    std::vector<T*> objects;
    for (const std::string_view word : distinct_words(text)) add_named(word, text, objects);
    add_named("", text, objects);
    return objects;
  }

  // Those that `word` names, or whose name has it for its first word and stands in the text.
  void add_named(std::string_view word, std::string_view text, std::vector<T*>& objects) const {
    add_holders(word, objects);
    const auto longer = longer_names_.find(word);
    if (longer == longer_names_.end()) return;
    for (const std::string& name : longer->second) {
      effort_.spend(1 + text.size() / 16);
      if (has_word(text, name)) add_holders(name, objects);
    }
  }

  std::vector<T*> in_schema(const std::string& schema) {
    std::vector<const Binding*>& members = members_[schema];
    std::erase_if(members, [](const Binding* binding) { return binding->until != latest; });
    std::vector<T*> objects;
    objects.reserve(members.size());
    for (const Binding* binding : members) objects.push_back(binding->object);
    return objects;
  }

 private:
  void add_holders(std::string_view name, std::vector<T*>& objects) const {
    for (const Binding* binding : of(name).anywhere.lasting_past(latest)) {
      effort_.spend(2);
      objects.push_back(binding->object);
    }
  }

  static inline const Namesakes none_;

  Effort& effort_;
  std::deque<Binding> bindings_;
  CaselessMap<Namesakes> by_name_;
  CaselessMap<std::vector<const Binding*>> members_;  // of each schema, past ones among them
  CaselessMap<std::set<std::string>> longer_names_;   // those that are not one word, by their first
};

}  // namespace guard::catalog
