#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "grammar/sql/postgres/raw.h"
#include "grammar/sql/tree/arena.h"
#include "src/base/input_limits.h"

namespace guard::sql::postgres {

// Lays out Raw values in the order of a walk. Keys must outlive it; an item of a list has none.
class RawBuilder {
 public:
  // An object or a list, which holds the values added until it is closed.
  struct Opened {
    uint32_t outer;
  };

  // Starts again with an empty list, and keeps the memory.
  void restart() {
    texts_.emplace(first_texts_);
    count_ = 0;
    owner_ = 0;
    depth_ = 0;
    place({});
  }
  const Raw& finish() {
    values_.front().extent_ = count_;
    return values_.front();
  }

  [[gnu::always_inline]] Opened open(std::string_view key) {
    if (++depth_ > deepest) refuse_depth({});
    add(key);
    return {std::exchange(owner_, count_ - 1)};
  }
  [[gnu::always_inline]] void close(Opened opened) {
    values_[owner_].extent_ = count_ - owner_;
    owner_ = opened.outer;
    --depth_;
  }

  void set_location(int location) { values_[owner_].location_ = location; }
  void add_number(std::string_view key, int number) { add(key).number_ = number; }
  void add_word(std::string_view key, std::string_view lasting_text) { add(key).text_ = lasting_text; }
  void add_text(std::string_view key, std::string_view text) { add_word(key, texts_->text(text)); }

 private:
  // One level of our tree is at most eight here.
  static constexpr int deepest = 8 * limits::sql_depth + 32;

  [[gnu::always_inline]] Raw& add(std::string_view key) {
    ++values_[owner_].size_;
    return place(key);
  }

  [[gnu::always_inline]] Raw& place(std::string_view key) {
    if (count_ == room_) grow();
    Raw& value = values_[count_++];
    value = {};
    value.key_ = key;
    if (key.empty()) value.use_ = Raw::Use::Read;  // an item has no key to ask for
    return value;
  }

  [[gnu::noinline]] void grow() {
    room_ = std::max(2 * room_, 256U);
    values_.resize(room_);
  }

  std::vector<Raw> values_;
  uint32_t room_ = 0;
  uint32_t count_ = 0;
  uint32_t owner_ = 0;
  int depth_ = 0;
  std::array<std::byte, 4096> first_texts_;
  std::optional<Arena> texts_;
};

}  // namespace guard::sql::postgres
