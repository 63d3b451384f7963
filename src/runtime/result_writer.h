#pragma once

#include <string>
#include <vector>

#include "src/drivers/driver.h"
#include "src/runtime/scrubber.h"

namespace guard {

// How the live columns differ from those that were checked, or nothing.
std::string column_drift(const manifest::Tool& tool, std::span<const std::string_view> names);

// Encodes one call's result, within max-rows and max-bytes.
class ResultWriter final : public RowSink {
 public:
  ResultWriter(const manifest::Tool& tool, uint64_t max_bytes, const Scrubber& scrubber)
      : tool_(tool), max_bytes_(max_bytes), scrubber_(scrubber) {}

  Fallible<void> columns(std::span<const std::string_view> names) override;
  bool begin_row() override;
  void end_row() override;
  void null() override;
  void boolean(bool value) override;
  void integer(int64_t value) override;
  void number(double value) override;
  void exact(std::string_view value) override;
  void text(std::string_view value) override;
  void json(std::string_view value) override;
  void bytes(std::string_view value) override;
  void begin_array() override;
  void end_array() override;

  std::string finish(const Written& written) const;
  uint64_t row_count() const { return row_count_; }
  bool truncated() const { return truncated_; }

 private:
  // Writes the comma and key that a value needs.
  void begin_value();
  TypeKind frozen_kind() const;
  void string(std::string_view value);
  // Marks the row as too large without encoding a value that would not fit anyway.
  bool fits(std::string_view value);

  const manifest::Tool& tool_;
  const uint64_t max_bytes_;
  const Scrubber& scrubber_;

  std::string body_;  // "columns":[...],"rows":[...
  struct Key {
    size_t offset;
    size_t size;
  };
  std::vector<Key> keys_;  // within body_
  size_t row_start_ = 0;
  size_t column_ = 0;
  int array_depth_ = 0;
  uint64_t row_count_ = 0;
  bool truncated_ = false;
};

}  // namespace guard
