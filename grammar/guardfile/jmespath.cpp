#include "grammar/guardfile/jmespath.h"

#include <simdjson.h>

#include <algorithm>

#include "grammar/guardfile/scalars.h"

namespace guard::guardfile {
namespace {

constexpr int deepest = 200;

bool is_function(std::string_view name) {
  return is_one_of(name, {"abs",       "avg",         "ceil",      "contains", "ends_with", "find_first", "find_last",
                          "floor",     "from_items",  "group_by",  "items",    "join",      "keys",       "length",
                          "lower",     "map",         "max",       "max_by",   "merge",     "min",        "min_by",
                          "not_null",  "pad_left",    "pad_right", "replace",  "reverse",   "sort",       "sort_by",
                          "split",     "starts_with", "sum",       "to_array", "to_number", "to_string",  "trim",
                          "trim_left", "trim_right",  "type",      "upper",    "values",    "zip"});
}

bool is_json(std::string_view text) {
  std::string json(text);
  for (size_t at = json.find("\\`"); at != std::string::npos; at = json.find("\\`", at)) json[at] = '`';
  simdjson::dom::parser parser;
  return parser.parse(json).error() == simdjson::SUCCESS;
}

// Precedence decides only what an expression means, so this takes operators as they come.
class Recognizer {
 public:
  explicit Recognizer(std::string_view text) : text_(text) { advance(); }

  JmespathReading run() {
    if (!expression(0) || kind_ != Kind::End) reading_.fault = span();
    return std::move(reading_);
  }

 private:
  enum class Kind : uint8_t { End, Bad, Name, QuotedName, Variable, Literal, Number, Symbol };

  Span span() const { return {end_ - static_cast<uint32_t>(token_.size()), end_}; }

  static std::pair<Kind, size_t> quoted_token(std::string_view rest) {
    size_t size = 1;
    while (size < rest.size() && rest[size] != rest[0]) size += rest[size] == '\\' ? 2 : 1;
    if (size >= rest.size()) return {Kind::Bad, 1};
    if (rest[0] == '"') return {is_json(rest.substr(0, size + 1)) ? Kind::QuotedName : Kind::Bad, size + 1};
    return {rest[0] == '\'' || is_json(rest.substr(1, size - 1)) ? Kind::Literal : Kind::Bad, size + 1};
  }

  static std::pair<Kind, size_t> first_token(std::string_view rest) {
    if (rest.empty()) return {Kind::End, 0};
    if (rest[0] == '"' || rest[0] == '\'' || rest[0] == '`') return quoted_token(rest);
    const size_t sign = rest[0] == '-' ? 1 : 0;
    if (const size_t digits = std::min(rest.find_first_not_of("0123456789", sign), rest.size()); digits > sign) {
      return {Kind::Number, digits};
    }
    const bool variable = rest[0] == '$';
    if (variable || is_word_character(rest[0])) {
      return {variable ? Kind::Variable : Kind::Name,
              std::find_if_not(rest.begin() + 1, rest.end(), is_word_character) - rest.begin()};
    }
    if (is_one_of(rest.substr(0, 2), {"||", "&&", "==", "!=", "<=", ">=", "//", "[?"})) return {Kind::Symbol, 2};
    return {Kind::Symbol, kdl::character_at(&rest.front()).size};
  }

  void advance() {
    const size_t begin = std::min(text_.find_first_not_of(" \t\r\n", end_), text_.size());
    const auto [kind, size] = first_token(text_.substr(begin));
    kind_ = kind;
    token_ = text_.substr(begin, size);
    end_ = static_cast<uint32_t>(begin + token_.size());
  }

  bool take_if(bool wanted) {
    if (wanted) advance();
    return wanted;
  }
  bool take(std::string_view token) { return take_if(token_ == token); }
  bool take(Kind kind) { return take_if(kind_ == kind); }
  bool followed_by(char c) const {
    const size_t next = text_.find_first_not_of(" \t\r\n", end_);
    return next != std::string_view::npos && text_[next] == c;
  }

  bool expression(int depth) {
    if (depth > deepest) return false;
    do {
      if (!operand(depth)) return false;
    } while (take_if(is_one_of(token_, {"|", "||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "//",
                                        "%", "\u2212", "\u00D7", "\u00F7"})));
    return !take("?") || (expression(depth + 1) && take(":") && expression(depth + 1));
  }

  bool operand(int depth) {
    while (take_if(is_one_of(token_, {"!", "-", "+", "\u2212"}))) {
    }
    bool fine = primary(depth + 1);
    while (fine) {
      if (take(".")) {
        fine = take("[") ? list(depth + 1) : selector(depth + 1);
      } else if (take("[?")) {
        fine = expression(depth + 1) && take("]");
      } else if (take("[")) {
        fine = subscript();
      } else {
        return true;
      }
    }
    return false;
  }

  bool primary(int depth) {
    if (token_ == "let" && followed_by('$')) return bindings(depth);
    if (take(Kind::Literal) || take(Kind::Variable) || take("@")) return true;
    if (take("(")) return expression(depth) && take(")");
    if (take("[?")) return expression(depth) && take("]");
    if (!take("[")) return selector(depth);
    const bool is_subscript =
        kind_ == Kind::Number || token_ == ":" || token_ == "]" || (token_ == "*" && followed_by(']'));
    return is_subscript ? subscript() : list(depth);
  }

  bool bindings(int depth) {
    advance();
    do {
      if (!take(Kind::Variable) || !take("=") || !expression(depth)) return false;
    } while (take(","));
    return take("in") && expression(depth);
  }

  // What may follow a dot, but for a list.
  bool selector(int depth) {
    if (take("{")) return hash(depth);
    if (kind_ != Kind::Name || !followed_by('(')) return take(Kind::Name) || take(Kind::QuotedName) || take("*");
    if (!is_function(token_)) reading_.unknown_functions.push_back(span());
    advance();
    advance();
    if (take(")")) return true;
    do {
      take("&");
      if (!expression(depth)) return false;
    } while (take(","));
    return take(")");
  }

  bool subscript() {
    if (take("*")) return take("]");
    take(Kind::Number);
    for (int colons = 0; colons < 2 && take(":"); ++colons) take(Kind::Number);
    return take("]");
  }

  bool list(int depth) {
    do {
      if (!expression(depth)) return false;
    } while (take(","));
    return take("]");
  }

  bool hash(int depth) {
    do {
      if (!(take(Kind::Name) || take(Kind::QuotedName)) || !take(":") || !expression(depth)) return false;
    } while (take(","));
    return take("}");
  }

  std::string_view text_;
  std::string_view token_;
  Kind kind_ = Kind::End;
  uint32_t end_ = 0;
  JmespathReading reading_;
};

}  // namespace

JmespathReading read_jmespath(std::string_view text) { return Recognizer(text).run(); }

}  // namespace guard::guardfile
