#pragma once

// A parsed KDL file: two flat arrays of offsets into its Source, read through small handles.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/kdl/characters.h"
#include "src/base/embedded_text.h"
#include "src/base/large_array.h"
#include "src/base/source.h"

namespace guard::kdl {

enum class Kind : uint8_t { Missing, String, Integer, Decimal, Boolean, Null };

struct Token {
  Span span;
  Kind kind = Kind::Missing;
  bool decoded = false;
  bool is_key = false;  // its value is the next token
  // An index into Document::decoded_spans, or else the size of the quoting on each side.
  uint32_t detail = 0;
};

struct NodeRecord {
  uint32_t name = 0;  // a token; the node's entries follow it
  uint32_t entries_end = 0;
  uint32_t next = 0;         // the node after its last descendant
  uint32_t block_begin = 0;  // the offset of `{`, or 0
  uint32_t end = 0;
  bool damaged = false;
};

struct Value {
  Kind kind = Kind::Missing;
  std::string_view text;  // a string's content; anything else as written
  Location location;

  explicit operator bool() const { return kind != Kind::Missing; }
  bool is_string() const { return kind == Kind::String; }
  bool is_number() const { return kind == Kind::Integer || kind == Kind::Decimal; }
  bool is_true() const { return kind == Kind::Boolean && text.ends_with("true"); }
};

// An argument, or with a key a property.
struct Entry {
  Value key;
  Value value;
};

struct Annotation {
  Span span;  // with its parentheses
  Token name;
};

class Node;

struct Document {
  const Source* source = nullptr;
  Version version = Version::Two;
  LargeArray<Token> tokens;
  LargeArray<NodeRecord> nodes;  // in the order of the text, after a root that holds them all
  std::vector<Annotation> annotations;
  std::vector<Span> comments;
  std::vector<Span> shorthands;  // the bare booleans of `required=true` and its like
  // The strings that differ from their spelling, end to end. Shared, so that views can outlive the arrays above.
  std::shared_ptr<std::string> decoded = std::make_shared<std::string>();
  std::vector<Span> decoded_spans;
  bool has_errors = false;
  // Braces, a long string or a comment were left open, so nodes may be missing or under the wrong parent.
  bool misshapen = false;

  Node root() const;
  std::string_view text_of(const Token& token) const {
    if (token.decoded) return {decoded->data() + decoded_spans[token.detail].begin, decoded_spans[token.detail].size()};
    return {source->text().data() + token.span.begin + token.detail, token.span.size() - 2U * token.detail};
  }
  Value value_of(const Token& token) const { return {token.kind, text_of(token), {source, token.span}}; }
  // A string of this document without its outer white space, and the way back from each of its bytes.
  EmbeddedText embedded(const Value& string) const;
};

// The nodes or entries from one index up to another.
template <class Item>
class Range {
 public:
  struct Iterator {
    const Document* document;
    uint32_t index;

    Item operator*() const;
    Iterator& operator++();
    bool operator==(const Iterator& other) const { return index == other.index; }
  };

  Range(const Document* document, uint32_t first, uint32_t last) : document_(document), first_(first), last_(last) {}
  Iterator begin() const { return {document_, first_}; }
  Iterator end() const { return {document_, last_}; }
  bool empty() const { return first_ == last_; }

 private:
  const Document* document_;
  uint32_t first_;
  uint32_t last_;
};

// Valid while its Document stays where it is. A null node has no entries and no children.
class Node {
 public:
  Node() = default;
  Node(const Document* document, uint32_t index) : document_(document), index_(index) {}

  explicit operator bool() const { return document_ != nullptr; }
  friend bool operator==(Node, Node) = default;
  const Document& document() const { return *document_; }
  uint32_t index() const { return index_; }

  std::string_view name() const { return document_->text_of(name_token()); }
  Location name_location() const { return {document_->source, name_token().span}; }
  // The name and the entries.
  Location head() const { return from_name_to(document_->tokens[record().entries_end - 1].span.end); }
  // With the block.
  Location location() const { return from_name_to(record().end); }
  bool has_block() const { return *this && record().block_begin != 0; }
  Location opening_brace() const { return {document_->source, {record().block_begin, record().block_begin + 1}}; }
  // A syntax error was reported in its head, so entries may be missing or cut short.
  bool damaged() const { return record().damaged; }

  Range<Entry> entries() const {
    return *this ? Range<Entry>(document_, record().name + 1, record().entries_end) : Range<Entry>(nullptr, 0, 0);
  }
  Value argument(size_t position) const;
  std::vector<Value> arguments() const;
  Value property(std::string_view key) const;

  Range<Node> children() const {
    return *this ? Range<Node>(document_, index_ + 1, record().next) : Range<Node>(nullptr, 0, 0);
  }
  // The first of that name, or a null node.
  Node child(std::string_view name) const;
  std::vector<Node> children(std::string_view name) const;

 private:
  const NodeRecord& record() const { return document_->nodes[index_]; }
  const Token& name_token() const { return document_->tokens[record().name]; }
  Location from_name_to(uint32_t end) const { return {document_->source, {name_token().span.begin, end}}; }

  const Document* document_ = nullptr;
  uint32_t index_ = 0;
};

inline Node Document::root() const { return {this, 0}; }

template <>
inline Node Range<Node>::Iterator::operator*() const {
  return {document, index};
}

template <>
inline Range<Node>::Iterator& Range<Node>::Iterator::operator++() {
  index = document->nodes[index].next;
  return *this;
}

template <>
inline Entry Range<Entry>::Iterator::operator*() const {
  const Token& token = document->tokens[index];
  if (!token.is_key) return {{}, document->value_of(token)};
  return {document->value_of(token), document->value_of(document->tokens[index + 1])};
}

template <>
inline Range<Entry>::Iterator& Range<Entry>::Iterator::operator++() {
  index += document->tokens[index].is_key ? 2 : 1;
  return *this;
}

}  // namespace guard::kdl
