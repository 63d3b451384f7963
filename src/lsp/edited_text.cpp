#include "src/lsp/edited_text.h"

#include <algorithm>
#include <random>
#include <utility>

#include "src/base/text.h"

namespace guard::lsp {

// How far a text moves the position. A CRLF that two texts share is one line break.
struct Extent {
  Position end;
  bool empty = true;
  bool starts_with_feed = false;
  bool ends_with_return = false;
};

// A node of a treap: in order by place in the text, and a heap by random priority, which keeps it shallow.
struct Piece {
  std::string text;
  Extent own;
  Extent with_children;
  uint32_t priority = 0;
  std::unique_ptr<Piece> left;
  std::unique_ptr<Piece> right;
};

namespace {

using Tree = std::unique_ptr<Piece>;

constexpr size_t piece_bytes = 512;

Extent extent_of(std::string_view text) {
  auto lines = static_cast<uint32_t>(std::ranges::count(text, '\n'));
  for (size_t at = 0; (at = text.find('\r', at)) != std::string_view::npos;) {
    if (!text.substr(++at).starts_with('\n')) ++lines;
  }
  const std::string_view last_line = lines == 0 ? text : text.substr(text.find_last_of("\r\n") + 1);
  return {{lines, units_in(last_line)}, text.empty(), text.starts_with('\n'), text.ends_with('\r')};
}

Extent extent_of(const Tree& tree) { return tree ? tree->with_children : Extent(); }

Extent operator+(const Extent& first, const Extent& second) {
  if (first.empty || second.empty) return first.empty ? second : first;
  const uint32_t shared_break = first.ends_with_return && second.starts_with_feed ? 1 : 0;
  const Position end{first.end.line + second.end.line - shared_break,
                     second.end.character + (second.end.line == 0 ? first.end.character : 0)};
  return {end, false, first.starts_with_feed, second.ends_with_return};
}

Tree measured(Tree tree) {
  tree->with_children = extent_of(tree->left) + tree->own + extent_of(tree->right);
  return tree;
}

Tree joined(Tree first, Tree second) {
  if (!first || !second) return std::move(first ? first : second);
  if (first->priority > second->priority) {
    first->right = joined(std::move(first->right), std::move(second));
    return measured(std::move(first));
  }
  second->left = joined(std::move(first), std::move(second->left));
  return measured(std::move(second));
}

Tree tree_of(std::string_view text) {
  thread_local std::minstd_rand priorities(std::random_device{}());
  Tree tree;
  for (size_t at = 0; at < text.size(); at += piece_bytes) {
    const std::string_view part = text.substr(at, piece_bytes);
    const Extent extent = extent_of(part);
    tree =
        joined(std::move(tree),
               std::make_unique<Piece>(Piece{std::string(part), extent, extent, static_cast<uint32_t>(priorities())}));
  }
  return tree;
}

struct Parts {
  Tree before;
  std::string around;  // the piece that holds the position, if any does
  Tree after;
};

// `start` is the extent of all that comes before `tree`.
Parts parts_of(Tree tree, const Extent& start, Position at) {
  if (!tree) return {};
  const Extent own_start = start + extent_of(tree->left);
  if (at < own_start.end) {
    Parts parts = parts_of(std::move(tree->left), start, at);
    tree->left = std::move(parts.after);
    parts.after = measured(std::move(tree));
    return parts;
  }
  const Extent own_end = own_start + tree->own;
  if (at < own_end.end) return {std::move(tree->left), std::move(tree->text), std::move(tree->right)};
  Parts parts = parts_of(std::move(tree->right), own_end, at);
  tree->right = std::move(parts.before);
  parts.before = measured(std::move(tree));
  return parts;
}

// The first half is the longest that does not go past `at`.
std::pair<Tree, Tree> halves_of(Tree tree, const Extent& start, Position at) {
  Parts parts = parts_of(std::move(tree), start, at);
  const std::string_view around = parts.around;
  const Extent around_start = start + extent_of(parts.before);
  const auto comes_before = [&](const char& byte) {
    return (around_start + extent_of(std::string_view(&around.front(), &byte + 1))).end <= at;
  };
  const auto size = static_cast<size_t>(std::ranges::partition_point(around, comes_before) - around.begin());
  return {joined(std::move(parts.before), tree_of(around.substr(0, size))),
          joined(tree_of(around.substr(size)), std::move(parts.after))};
}

void append_pieces(std::string& text, const Tree& tree) {
  if (!tree) return;
  append_pieces(text, tree->left);
  append_pieces(text += tree->text, tree->right);
}

}  // namespace

EditedText::EditedText(std::string text) : start_(std::move(text)) {}
EditedText::EditedText(EditedText&&) noexcept = default;
EditedText& EditedText::operator=(EditedText&&) noexcept = default;
EditedText::~EditedText() = default;

void EditedText::replace(Position begin, Position end, std::string_view text) {
  if (!pieces_) {
    const size_t mark = start_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    pieces_ = tree_of(std::string_view(start_).substr(mark));
    start_.resize(mark);
  }
  auto [before, rest] = halves_of(std::move(pieces_), {}, begin);
  Tree after = halves_of(std::move(rest), extent_of(before), end).second;
  pieces_ = joined(joined(std::move(before), tree_of(text)), std::move(after));
}

const std::string& EditedText::whole() {
  append_pieces(start_, std::exchange(pieces_, nullptr));
  return start_;
}

}  // namespace guard::lsp
