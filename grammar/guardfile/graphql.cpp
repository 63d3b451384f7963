#include "grammar/guardfile/graphql.h"

#include <algorithm>
#include <map>

#include "grammar/guardfile/scalars.h"

namespace guard::guardfile {
namespace {

struct Variable {
  std::string_view name;
  Span span;
  std::string_view type;  // the innermost named one
  bool list = false;
};

// Reads an operation's head. Of the rest it checks only that brackets balance.
class DocumentReader {
 public:
  explicit DocumentReader(std::string_view text) : text_(text) { advance(); }

  // What is wrong at token(), or nothing.
  std::string_view run() {
    if (token_ != "{") {
      if (!take("query") && !take("mutation") && !take("subscription"))
        return "the document must start with its operation";
      take_name();
      if (take("(") && !read_variables()) return "expected a variable such as `$id: ID!`, with no directive";
    }
    if (token_ != "{") return "expected `{`; an operation takes no directive";
    while (skip_value()) {
      if (token_.empty()) return {};
      if (!take("fragment")) return "only fragments may follow the operation";
      while (!token_.empty() && token_ != "{") {
        if (!skip_value()) break;
      }
    }
    return "the braces of the document do not balance";
  }

  Span token() const { return {end_ - static_cast<uint32_t>(token_.size()), end_}; }
  std::vector<Variable> variables;

 private:
  size_t string_end(size_t at) const {
    const std::string_view quote = text_.substr(at).starts_with(R"(""")") ? R"(""")" : "\"";
    for (at += quote.size(); at < text_.size() && !text_.substr(at).starts_with(quote); ++at) {
      if (text_[at] == '\\' && (quote.size() == 1 || text_.substr(at + 1).starts_with(quote))) at += quote.size();
    }
    return at + quote.size();
  }

  void advance() {
    size_t at = end_;
    while ((at = text_.find_first_not_of(" \t\r\n,", at)) < text_.size() && text_[at] == '#') {
      at = text_.find_first_of("\r\n", at);
    }
    at = std::min(at, text_.size());
    size_t end = at;
    while (end < text_.size() &&
           (is_word_character(text_[end]) || text_[end] == '-' || text_[end] == '+' || text_[end] == '.'))
      ++end;
    if (end == at && at < text_.size()) end = text_[at] == '"' ? string_end(at) : at + 1;
    token_ = text_.substr(at, end - at);
    end_ = static_cast<uint32_t>(at + token_.size());
  }

  bool take(std::string_view expected) {
    if (token_ != expected) return false;
    advance();
    return true;
  }

  std::string_view take_name() {
    const std::string_view name = token_;
    if (name.empty() || !std::ranges::all_of(name, is_word_character) || name[0] <= '9') return {};
    advance();
    return name;
  }

  // One token, or all up to the bracket that matches it.
  bool skip_value() {
    std::string closers;
    do {
      if (token_.empty()) return false;
      if (const size_t kind = std::string_view("{[(").find(token_[0]); kind != std::string_view::npos) {
        closers += "}])"[kind];
      } else if (is_one_of(token_, {"}", "]", ")"})) {
        if (!closers.ends_with(token_)) return false;
        closers.pop_back();
      }
      advance();
    } while (!closers.empty());
    return true;
  }

  bool read_variables() {
    while (!take(")")) {
      if (!take("$")) return false;
      Variable variable{.span = token()};
      variable.name = take_name();
      if (variable.name.empty() || !take(":")) return false;
      size_t lists = 0;
      while (take("[")) ++lists;
      variable.list = lists > 0;
      variable.type = take_name();
      for (take("!"); lists > 0 && take("]"); --lists) take("!");
      if (variable.type.empty() || lists > 0 || (take("=") && !skip_value())) return false;
      variables.push_back(variable);
    }
    return true;
  }

  std::string_view text_;
  std::string_view token_;
  uint32_t end_ = 0;
};

std::string_view json_type_of(std::string_view graphql_type) {
  if (graphql_type == "String" || graphql_type == "ID") return "string";
  if (graphql_type == "Int") return "integer";
  if (graphql_type == "Float") return "number";
  return graphql_type == "Boolean" ? "boolean" : "";
}

void check_variable(const Variable& variable, Location location, Node declared, Reporter& report) {
  std::string_view type = json_type_of(variable.type);
  if (!type.empty()) {
    refuse_properties(declared, {"type"}, "a variable of a custom type", report);
  } else if (type = declared.property("type").text; type.empty()) {
    report(variable.list ? rule::implicit_default : rule::malformed_node, location,
           "the JSON type of {} is not stated{}", shown(variable.type),
           variable.list ? ", so its items pass as strings" : "")
        .help(fmt::format(R"(add `variable "{}" type="object"`, or another type)", variable.name));
  }
  if (variable.list || !is_one_of(type, {"integer", "number"}))
    refuse_properties(declared, {"minimum", "maximum"}, "numbers", report);
  if (!variable.list && type != "array") refuse_properties(declared, {"min-items", "max-items"}, "lists", report);
  check_bounds_order(declared, report);
}

}  // namespace

std::vector<Located<std::string_view>> read_graphql(Node graphql, Reporter& report) {
  const Node node = graphql.child("document");
  if (first_text(node).empty() || node.damaged()) return {};
  const EmbeddedText document = node.document().embedded(node.argument(0));
  DocumentReader reader(document.text);
  if (const std::string_view fault = reader.run(); !fault.empty()) {
    report(rule::invalid_value, document.locate(reader.token()), "{}", fault);
    return {};
  }

  std::map<std::string_view, Node> declared;
  UniqueNames names("the variable", report);
  for (const Node variable : graphql.children("variable")) {
    if (names.add(variable.argument(0))) declared.emplace(first_text(variable), variable);
  }
  std::vector<Located<std::string_view>> inputs;
  for (const Variable& variable : reader.variables) {
    inputs.push_back({variable.name, document.locate(variable.span)});
    const auto found = declared.extract(variable.name);
    check_variable(variable, inputs.back().location, found ? found.mapped() : Node{}, report);
  }
  for (const auto& [name, unused] : declared) {
    report(rule::invalid_value, unused.argument(0).location, "the document has no variable {}", shown(name));
  }
  return inputs;
}

}  // namespace guard::guardfile
