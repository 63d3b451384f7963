#pragma once

// The formats, one file each, and what they share.

#include <string>

#include "src/report/report.h"

namespace guard::report {

// Gathers text and hands it to the sink in large pieces.
class Output {
 public:
  explicit Output(const Sink& sink) : sink_(sink) {}

  Output& operator<<(std::string_view text) {
    constexpr size_t piece_bytes = size_t{64} << 10;
    if (!text.empty() && pending_.append(text).size() >= piece_bytes) flush();
    return *this;
  }
  Output& operator<<(size_t number) { return *this << std::to_string(number); }
  Output& printable(std::string_view text);
  Output& json(std::string_view text);
  Output& repeat(size_t count, char c);
  void flush();

 private:
  const Sink& sink_;
  std::string pending_;
};

inline std::string_view path_of(const Location& location) {
  return location ? location.source->path() : std::string_view();
}

size_t count_of(Severity severity, const Diagnostics& diagnostics);

void write_human(const Report& report, Output& out);
void write_short(const Report& report, Output& out);
void write_json(const Report& report, Output& out);
void write_sarif(const Report& report, Output& out);
void write_github(const Report& report, Output& out);

}  // namespace guard::report
