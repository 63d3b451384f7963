#include "src/runtime/result_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "src/base/scalar_text.h"
#include "src/base/text.h"
#include "src/manifest/result_keys.h"
#include "src/runtime/json_text.h"

namespace guard {
namespace {

using manifest::view;

constexpr int64_t max_safe_integer = (int64_t{1} << 53) - 1;
constexpr size_t read_frame_bytes = std::string_view(R"({"truncated":false,]})").size();
constexpr size_t write_frame_bytes =
    read_frame_bytes +
    std::string_view(R"("rows_affected":4294967295,"last_insert_id":"-9223372036854775808",)").size();
constexpr size_t usual_result_bytes = 512;

void append_integer(std::string& out, int64_t value, bool as_string = false) {
  const bool quoted = as_string || value > max_safe_integer || value < -max_safe_integer;
  if (quoted) out += '"';
  append_number(out, value);
  if (quoted) out += '"';
}

bool has_repeats(std::span<const std::string_view> names) {
  constexpr size_t few = 24;
  if (names.size() > few) return std::unordered_set(names.begin(), names.end()).size() < names.size();
  return std::any_of(names.begin(), names.end(), [&](const std::string_view& name) {
    return &*std::find(names.begin(), names.end(), name) != &name;
  });
}

bool is_stringly(TypeKind kind) { return kind == TypeKind::Decimal || kind == TypeKind::Text; }

}  // namespace

std::string column_drift(const manifest::Tool& tool, std::span<const std::string_view> names) {
  if (!tool.result_complete()) return {};
  if (names.size() != tool.result()->size()) {
    return fmt::format("the statement gives {} columns, but {} were checked", names.size(), tool.result()->size());
  }
  // Without a `*` the statement's text fixes the columns, whatever the engine calls them.
  for (uint32_t i = 0; tool.result_from_star() && i < names.size(); ++i) {
    const std::string_view frozen = view(tool.result()->Get(i)->name());
    // SQLite tells a subquery's repeated names apart as name:1.
    const std::string_view live = names[i].substr(0, names[i].rfind(':'));
    if (!frozen.empty() && frozen != names[i] && fold_name(frozen) != fold_name(live)) {
      return fmt::format("column {} of the result is no longer `{}`", i + 1, frozen);
    }
  }
  return {};
}

Fallible<void> ResultWriter::columns(std::span<const std::string_view> names) {
  if (const std::string drift = column_drift(tool_, names); !drift.empty()) {
    return schema_changed(drift);
  }
  const std::vector<std::string> renamed =
      has_repeats(names) ? manifest::result_keys(names) : std::vector<std::string>();
  body_.reserve(usual_result_bytes);
  keys_.reserve(names.size());
  body_ += R"("columns":[)";
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) body_ += ',';
    const size_t offset = body_.size();
    append_json_string(body_, renamed.empty() ? names[i] : renamed[i]);
    keys_.push_back({offset, body_.size() - offset});
  }
  body_ += R"(],"rows":[)";
  return {};
}

bool ResultWriter::begin_row() {
  truncated_ |= row_count_ == tool_.max_rows();
  if (truncated_) return false;
  row_start_ = body_.size();
  column_ = 0;
  body_ += row_count_ == 0 ? "{" : ",{";
  return true;
}

void ResultWriter::end_row() {
  body_ += '}';
  truncated_ |= body_.size() + (tool_.writes() ? write_frame_bytes : read_frame_bytes) > max_bytes_;
  if (truncated_) {
    body_.resize(row_start_);
  } else {
    ++row_count_;
  }
}

void ResultWriter::begin_value() {
  if (body_.back() != '{' && body_.back() != '[') body_ += ',';
  if (array_depth_ > 0) return;
  const Key key = keys_.at(column_++);
  body_.append(body_, key.offset, key.size) += ':';
}

TypeKind ResultWriter::frozen_kind() const {
  const auto column = static_cast<uint32_t>(array_depth_ > 0 ? column_ - 1 : column_);
  return tool_.result_complete() ? manifest::kind_of(tool_.result()->Get(column)->type()) : TypeKind::Any;
}

bool ResultWriter::fits(std::string_view value) {
  truncated_ |= value.size() > max_bytes_;
  return !truncated_;
}

void ResultWriter::null() {
  begin_value();
  body_ += "null";
}

void ResultWriter::boolean(bool value) {
  begin_value();
  body_ += value ? "true" : "false";
}

void ResultWriter::integer(int64_t value) {
  const TypeKind kind = frozen_kind();
  if (kind == TypeKind::Boolean && (value == 0 || value == 1)) return boolean(value == 1);
  begin_value();
  append_integer(body_, value, is_stringly(kind));
}

void ResultWriter::number(double value) {
  if (std::isnan(value)) return exact("NaN");
  if (std::isinf(value)) return exact(value > 0 ? "Infinity" : "-Infinity");
  const std::string_view quote = is_stringly(frozen_kind()) ? "\"" : "";
  begin_value();
  append_number(body_ += quote, value);
  body_ += quote;
}

void ResultWriter::exact(std::string_view value) {
  begin_value();
  if (fits(value)) append_json_string(body_, value);
}

void ResultWriter::string(std::string_view value) {
  const auto scrubbed = scrubber_.text(value);
  exact(scrubbed ? *scrubbed : value);
}

void ResultWriter::text(std::string_view value) { frozen_kind() == TypeKind::Json ? json(value) : string(value); }

void ResultWriter::json(std::string_view value) {
  if (frozen_kind() == TypeKind::Text) return string(value);
  const auto scrubbed = scrubber_.json(value);
  const std::string_view kept = scrubbed ? *scrubbed : value;
  // nlohmann, unlike simdjson, takes integers of any size and nesting of any depth. It would also take a byte-order
  // mark, and stop at a NUL.
  if (fits(kept) && (kept.starts_with(byte_order_mark) || kept.find('\0') != std::string_view::npos ||
                     !nlohmann::json::accept(kept))) {
    return string(value);
  }
  begin_value();
  if (truncated_) return;
  // A line break would end the message on standard output. In valid JSON it stands only between tokens.
  const auto start = body_.insert(body_.end(), kept.begin(), kept.end());
  body_.erase(std::remove_if(start, body_.end(), [](char c) { return c == '\n' || c == '\r'; }), body_.end());
}

void ResultWriter::bytes(std::string_view value) {
  const auto scrubbed = scrubber_.bytes(value);
  if (scrubbed) value = *scrubbed;
  begin_value();
  if (fits(value)) body_.append(R"({"base64":")").append(base64(value)).append("\"}");
}

void ResultWriter::begin_array() {
  begin_value();
  body_ += '[';
  ++array_depth_;
}

void ResultWriter::end_array() {
  body_ += ']';
  --array_depth_;
}

std::string ResultWriter::finish(const Written& written) const {
  std::string out;
  out.reserve(body_.size() + write_frame_bytes);
  out += '{';
  if (tool_.writes()) {
    append_number(out += R"("rows_affected":)", written.rows);
    if (written.last_insert_id) append_integer(out += R"(,"last_insert_id":)", *written.last_insert_id);
    if (!body_.empty()) out += ',';
  }
  if (!body_.empty()) out.append(truncated_ ? R"("truncated":true,)" : R"("truncated":false,)").append(body_) += ']';
  out += '}';
  return out;
}

}  // namespace guard
