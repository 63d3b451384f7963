#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/manifest/manifest.h"

namespace guard {

// Takes out of a result's values what the policy hides: denied keys in JSON, and the patterns of `redact`.
// Each method gives nothing when its value may stand as it is.
class Scrubber {
 public:
  Scrubber(const std::vector<std::string_view>& denied_keys, std::vector<manifest::Redaction> redactions);
  explicit Scrubber(const manifest::Manifest& manifest);

  std::optional<std::string> text(std::string_view value, int encodings = 0) const;
  // It works on tokens and demands no validity, because databases hold JSON that a strict parser would refuse, and
  // that must not be a way out for a denied key. What it keeps, huge numbers included, it keeps byte for byte.
  std::optional<std::string> json(std::string_view value, int encodings = 0) const;
  // For bytes, which lose denied keys but are not redacted.
  std::optional<std::string> bytes(std::string_view value, int encodings = 0) const;

 private:
  class DeniedKeys;

  Scrubber() = default;
  bool idle() const { return !denied_keys_ && redactions_.empty(); }
  bool denies(std::string_view key) const;
  // All that does not take the value for JSON from its start.
  std::optional<std::string> other_text(std::string_view value, int encodings) const;
  // Finds JSON anywhere in other text, however often it has been quoted on the way.
  std::optional<std::string> without_embedded_keys(std::string_view value) const;
  // Finds bytes as PostgreSQL prints them inside a row, an array or JSON, `\x7b7d`, and as SQLite quotes them,
  // `X'7B7D'`.
  std::optional<std::string> without_keys_in_hex(std::string_view value, std::string_view mark, int encodings) const;
  // Masks the whole of a text that holds a denied key in XML's spelling, as an attribute does.
  std::optional<std::string> without_keys_in_xml(std::string_view value) const;

  std::shared_ptr<const DeniedKeys> denied_keys_;  // null if there are none
  std::vector<manifest::Redaction> redactions_;
};

}  // namespace guard
