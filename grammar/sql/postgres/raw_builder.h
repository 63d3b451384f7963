#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "grammar/sql/postgres/raw.h"
#include "src/base/input_limits.h"

namespace guard::sql::postgres {

// Lays out Raw values in the order of a walk. Keys and texts must outlive them; an item of a list has no key.
class RawBuilder {
 public:
  // An object or a list, which holds the values added until it is closed.
  struct Opened {
    uint32_t index;
    uint32_t outer_size;
  };

  // Starts again, and keeps the memory.
  void restart() {
    next_ = values_.data();
    depth_ = 0;
  }
  const Raw& first() const { return values_.front(); }

  [[gnu::always_inline]] Opened open(std::string_view key) {
    if (++depth_ > deepest) refuse_depth({});
    add(key);
    return {count() - 1, std::exchange(size_, 0)};
  }
  [[gnu::always_inline]] void close(Opened opened, int location = 0) {
    Raw& owner = values_[opened.index];
    owner.location_ = location;
    owner.size_ = std::exchange(size_, opened.outer_size);
    owner.extent_ = count() - opened.index;
    --depth_;
  }

  [[gnu::always_inline]] void add_number(std::string_view key, int number) { add(key).number_ = number; }
  [[gnu::always_inline]] void add_text(std::string_view key, std::string_view text) { add(key).text_ = text; }

 private:
  // One level of our tree is at most eight here.
  static constexpr int deepest = 8 * limits::sql_depth + 32;

  uint32_t count() const { return static_cast<uint32_t>(next_ - values_.data()); }

  [[gnu::always_inline]] Raw& add(std::string_view key) {
    if (next_ == std::to_address(values_.end())) grow();
    ++size_;
    return *::new (next_++) Raw(key);
  }

  [[gnu::noinline]] void grow() {
    const size_t used = values_.size();
    values_.resize(std::max<size_t>(2 * used, 256));
    next_ = &values_[used];
  }

  std::vector<Raw> values_;
  Raw* next_ = nullptr;
  uint32_t size_ = 0;  // of the value that was opened last
  int depth_ = 0;
};

}  // namespace guard::sql::postgres
