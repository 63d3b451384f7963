#pragma once

#include <fmt/format.h>

#include <concepts>
#include <optional>
#include <string_view>

namespace guard::compile {

// JSON on one line, written as it comes: a tree for each of 100,000 tools would take most of a command's time.
class JsonWriter {
 public:
  // In ASCII, no name can act on the terminal that shows it.
  enum class Charset : uint8_t { Utf8, Ascii };

  explicit JsonWriter(Charset charset) : charset_(charset) {}

  std::string_view text() const { return {out_.data(), out_.size()}; }

  // Text that is not checked, and gets no comma.
  void raw(std::string_view text) { out_.append(text.data(), text.data() + text.size()); }

  void value(std::string_view text);
  void value(const char* text) { value(std::string_view(text)); }
  void value(double number);
  void value(bool truth) { token(truth ? "true" : "false"); }
  void value(std::nullopt_t /*null*/) { token("null"); }
  void value(std::integral auto number) {
    const fmt::format_int digits(number);
    token({digits.data(), digits.size()});
  }
  template <class T>
  void value(const std::optional<T>& maybe) {
    maybe ? value(*maybe) : value(std::nullopt);
  }

  JsonWriter& key(std::string_view name) {
    value(name);
    out_.push_back(':');
    return *this;
  }
  // A key of our own needs no escaping.
  template <size_t Size>
  JsonWriter& key(const char (&name)[Size]) {  // NOLINT(modernize-avoid-c-arrays)
    open('"');
    raw({name, Size - 1});
    out_.push_back('"');
    out_.push_back(':');
    return *this;
  }

  void object(std::invocable auto write_members) {
    open('{');
    write_members();
    out_.push_back('}');
  }
  void array(const auto& items, auto write_item) {
    open('[');
    for (const auto& item : items) write_item(item);
    out_.push_back(']');
  }
  void array(const auto& values) {
    array(values, [this](const auto& item) { this->value(item); });
  }

 private:
  void separate() {
    const char last = out_.size() == 0 ? '\n' : out_[out_.size() - 1];
    if (last != ':' && last != '{' && last != '[' && last != '\n') out_.push_back(',');
  }
  void open(char mark) {
    separate();
    out_.push_back(mark);
  }
  void token(std::string_view text) {
    separate();
    raw(text);
  }

  fmt::memory_buffer out_;
  Charset charset_;
};

}  // namespace guard::compile
