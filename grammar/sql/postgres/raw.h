#pragma once

// libpg_query's parse tree, with the keys of its JSON. Each key remembers whether it was looked at, so that the
// lowering can prove that it read the whole statement.

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "grammar/sql/tree/parsed.h"
#include "src/base/text.h"

namespace guard::sql::postgres {

// Thrown where a statement cannot be parsed or lowered.
struct Refusal {
  Fault fault;
};

[[noreturn]] void refuse(FaultKind kind, Span span, std::string message, std::string help = {});
[[noreturn]] void refuse_depth(Span span);

class RawBuilder;

// An object, a list, a text or a number. Values lie in one array, each followed by all that it holds. What is zero,
// false or null is left out, and an absent value reads as those.
class Raw {
 public:
  class Iterator {
   public:
    explicit Iterator(const Raw* at) : at_(at) {}
    const Raw& operator*() const { return *at_; }
    Iterator& operator++() {
      at_ += at_->extent_;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const Raw* at_;
  };

  Raw() = default;
  static const Raw& none() { return absent; }
  explicit operator bool() const { return this != &absent; }
  std::string_view text() const { return text_; }
  int number() const { return number_; }
  bool flag() const { return number_ != 0; }
  // An object's `location`, which is not among its keys. Negative for a node that the grammar made up.
  int location() const { return location_; }

  size_t size() const { return size_; }
  Iterator begin() const { return Iterator(this + 1); }
  Iterator end() const { return Iterator(this + extent_); }
  const Raw& at(size_t index) const;

  // Reads a key.
  [[gnu::always_inline]] const Raw& operator[](std::string_view key) const {
    for (const Raw& member : *this) {
      if (same_word(member.key_, key)) return member.read();
    }
    return absent;
  }

  // A node is an object with one key, which names its kind. A null node has none.
  std::string_view kind() const { return size_ == 1 ? (this + 1)->key_ : std::string_view(); }
  const Raw& fields() const { return size_ == 1 ? (this + 1)->read() : absent; }
  // The fields of a node that must be of this kind.
  [[gnu::always_inline]] const Raw& as(std::string_view expected) const {
    if (!same_word(kind(), expected)) refuse_kind();
    return fields();
  }
  std::string_view string() const { return as("String")["sval"].text(); }
  const Raw& items() const { return as("List")["items"]; }

  // Reads an enumeration, and refuses a value that is not listed.
  template <class T>
  T choose(std::string_view key, std::initializer_list<std::pair<std::string_view, T>> choices) const {
    const std::string_view value = (*this)[key].text();
    for (const auto& [spelling, meaning] : choices) {
      if (same_word(spelling, value)) return meaning;
    }
    refuse_unknown(value);
  }
  void expect(std::string_view key, std::initializer_list<std::string_view> values) const;

  // Declares that a value, with all that it holds, has no bearing on the analysis.
  void ignore() const {
    if (*this) use_ = Use::Ignored;
  }
  void ignore(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys) (*this)[key].ignore();
  }
  // Refuses the first key in here that was neither read nor ignored.
  void expect_all_read() const;

  // The fields of every node of this kind in here, at any depth.
  std::vector<const Raw*> find_all(std::string_view kind) const;
  // The lowest location in here.
  Span start() const;

  [[noreturn]] void refuse_kind() const { refuse_unknown(kind()); }
  [[noreturn]] void refuse_unknown(std::string_view what) const;

 private:
  friend class RawBuilder;
  enum class Use : uint8_t { Unread, Read, Ignored };

  // An item has no key to ask for.
  explicit Raw(std::string_view key) : key_(key), use_(key.empty() ? Use::Read : Use::Unread) {}

  const Raw& read() const {
    if (use_ == Use::Unread) use_ = Use::Read;
    return *this;
  }

  static const Raw absent;

  std::string_view key_;
  std::string_view text_;
  int number_ = 0;
  int location_ = 0;
  uint32_t size_ = 0;
  uint32_t extent_ = 1;
  mutable Use use_ = Use::Unread;
};

}  // namespace guard::sql::postgres
