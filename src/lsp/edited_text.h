#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "src/lsp/positions.h"

namespace guard::lsp {

struct Piece;

// A document's text. From one reading to the next, edits go to a tree of pieces, so that none costs a pass over it.
class EditedText {
 public:
  explicit EditedText(std::string text = {});
  EditedText(EditedText&&) noexcept;
  EditedText& operator=(EditedText&&) noexcept;
  ~EditedText();

  // A position past the end of its line or file is that end.
  void replace(Position begin, Position end, std::string_view text);
  const std::string& whole();

 private:
  // The text is `start_` and then `pieces_`. While there are pieces, `start_` is at most a byte-order mark.
  std::string start_;
  std::unique_ptr<Piece> pieces_;
};

}  // namespace guard::lsp
