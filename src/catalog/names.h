#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "src/base/text.h"
#include "src/catalog/catalog.h"

namespace guard::catalog {

// Which object had which name, and when. An object has a `schema` and a `name`.
template <class T>
class Names {
 public:
  struct Binding {
    T* object = nullptr;
    std::string schema;
    std::string name;
    Moment from = 0;
    Moment until = latest;
    // Where a rename ended it and took the references along.
    std::string next_schema;
    std::string next_name;
  };

  void bind(T& object, Moment now) { by_name_[object.name].live.push_back({&object, object.schema, object.name, now}); }

  void unbind(const T& object, Moment now, std::string_view next_schema = {}, std::string_view next_name = {}) {
    auto& [live, past] = by_name_[object.name];
    const auto binding = std::ranges::find(live, &object, &Binding::object);
    if (binding == live.end()) return;
    binding->until = now;
    binding->next_schema = next_schema;
    binding->next_name = next_name;
    past.push_back(std::move(*binding));
    live.erase(binding);
  }

  void rename(T& object, std::string_view schema, std::string_view name, Moment now) {
    unbind(object, now);
    object.schema = schema;
    object.name = name;
    bind(object, now);
  }

  // Of one name, in any schema and ASCII case.
  struct History {
    std::vector<Binding> live;
    std::vector<Binding> past;  // in the order that they ended

    std::span<const Binding> ended_after(Moment moment) const {
      return {std::ranges::upper_bound(past, moment, {}, &Binding::until), past.end()};
    }
    bool empty() const { return live.empty() && past.empty(); }
  };

  const History& of(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? none_ : found->second;
  }

  std::vector<T*> holders(std::string_view name) const {
    std::vector<T*> objects;
    for (const Binding& binding : of(name).live) objects.push_back(binding.object);
    return objects;
  }

 private:
  struct Caseless {
    using is_transparent = void;
    size_t operator()(std::string_view name) const {
      size_t hash = 0;
      for (const char c : name) hash = hash * 131 + static_cast<unsigned char>(ascii_lower(c));
      return hash;
    }
    bool operator()(std::string_view a, std::string_view b) const { return equal_ignoring_ascii_case(a, b); }
  };

  std::unordered_map<std::string, History, Caseless, Caseless> by_name_;
  History none_;
};

}  // namespace guard::catalog
