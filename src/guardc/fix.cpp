#include "src/guardc/fix.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "src/base/atomic_write.h"

namespace guard::cli {
namespace {

constexpr int most_rounds = 10;

// Edits that do not overlap. A fix is taken whole or left for the next round.
class EditPlan {
 public:
  explicit EditPlan(const Source& source) : source_(source) {}

  void offer(const Fix& fix) {
    const auto fits = [this](const Edit& edit) {
      return edit.location.source == &source_ && is_free(edit.location.span);
    };
    if (!fix.safe || fix.edits.empty() || !std::ranges::all_of(fix.edits, fits)) return;
    for (const Edit& edit : fix.edits) edits_.emplace(edit.location.span.begin, &edit);
    ++fixes_;
  }

  size_t fixes() const { return fixes_; }

  std::string apply() const {
    std::string text;
    size_t copied = 0;
    for (const auto& [begin, edit] : edits_) {
      text.append(source_.text().substr(copied, begin - copied)).append(edit->replacement);
      copied = edit->location.span.end;
    }
    return text.append(source_.text().substr(copied));
  }

 private:
  bool is_free(Span span) const {
    const auto next = edits_.lower_bound(span.begin);
    if (next != edits_.end() && next->first < std::max(span.end, span.begin + 1)) return false;
    return next == edits_.begin() || std::prev(next)->second->location.span.end <= span.begin;
  }

  const Source& source_;
  std::multimap<uint32_t, const Edit*> edits_;
  size_t fixes_ = 0;
};

}  // namespace

tl::expected<size_t, std::string> fix_file(const Input& input, compile::Analyzer& analyzer) {
  auto text = read_file(input.path);
  if (!text) return 0;
  const auto failure = [&](std::string_view reason) {
    return tl::unexpected(fmt::format("cannot fix {}: {}", input.path, reason));
  };
  size_t fixed = 0;
  bool passed_before = false;
  for (int round = 0; round < most_rounds; ++round) {
    Files files;
    const Source& source = files.overlay(input.path, *text);
    const compile::Analysis analysis = analyzer.analyze(source, input.found, compile::Keep::Diagnostics, files);
    if (passed_before && analysis.refused) return failure("its fixes would make it fail the check");
    passed_before = !analysis.refused;

    EditPlan plan(source);
    for (const Diagnostic& finding : analysis.diagnostics) {
      if (finding.fix) plan.offer(*finding.fix);
    }
    if (plan.fixes() > 0) {
      fixed += plan.fixes();
      text = plan.apply();
      continue;
    }
    if (fixed == 0) return 0;
    // Replacing a file takes only the folder's permission.
    if (::access(input.path.c_str(), W_OK) != 0) return failure("it is read-only");
    if (const auto written = write_file_atomically(input.path, *text); !written) return failure(written.error());
    return fixed;
  }
  return failure("its fixes do not settle");
}

}  // namespace guard::cli
