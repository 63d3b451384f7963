#include "grammar/guardfile/reporter.h"

#include <iterator>

#include "grammar/guardfile/secrets.h"
#include "grammar/kdl/quoting.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

constexpr size_t most_findings = 30000;

}  // namespace

Finding& Finding::help(std::string text) {
  diagnostic_.help = std::move(text);
  return *this;
}

Finding& Finding::related(std::string message, Location location) {
  if (location) diagnostic_.related.push_back({std::move(message), location});
  return *this;
}

Finding& Finding::fix(std::string title, Location location, std::string replacement, bool safe) {
  diagnostic_.fix = Fix{title, {{location, std::move(replacement)}}, safe};
  return help(std::move(title));
}

Finding& Finding::did_you_mean(const Value& word, std::span<const std::string_view> candidates) {
  const std::string_view meant = closest_word(word.text, candidates);
  if (meant.empty()) return *this;
  const bool bare = word.location.span.size() == word.text.size() &&
                    std::ranges::all_of(meant, [](char c) { return kdl::is_in(c, kdl::BareInTwo); });
  fix(fmt::format("change to `{}`", meant), word.location, bare ? std::string(meant) : kdl::quote(meant), false);
  return help(fmt::format("did you mean `{}`?", meant));
}

bool Reporter::full() const { return found_.size() > most_findings; }

Finding Reporter::add(rule::Name rule, Location location, std::string message) {
  if (full()) return Finding(dropped_ = {});
  if (found_.size() == most_findings) {
    found_.push_back({.rule = rule::malformed_node.name,
                      .message = "too many findings; the rest are not shown",
                      .location = location});
    return Finding(dropped_);
  }
  return Finding(found_.emplace_back(Diagnostic{rule.severity, rule.name, std::move(message), location}));
}

void Reporter::take(Reporter&& other) {
  if (!full()) other.move_to(found_);
  if (full() && !has_errors(found_)) {
    found_.resize(most_findings);
    add(rule::malformed_node, found_.back().location, {});
  }
}

void Reporter::move_to(Diagnostics& diagnostics) {
  std::ranges::move(found_, std::back_inserter(diagnostics));
  found_.clear();
}

std::string shown(std::string_view text) {
  constexpr size_t longest = 64;
  if (holds_password(text)) return "this value";
  if (text.size() <= longest) return fmt::format("`{}`", text);
  text = text.substr(0, longest);
  return fmt::format("`{}...`", text.substr(0, find_invalid_utf8(text)));
}

bool UniqueNames::add(std::string name, Location location) {
  const auto [first, is_new] = seen_.try_emplace(std::move(name), location);
  if (!is_new) report_repeat(what_, first->first, location, first->second, report_);
  return is_new;
}

Location UniqueNames::find(std::string_view name) const {
  const auto found = seen_.find(std::string(name));
  return found == seen_.end() ? Location{} : found->second;
}

void report_repeat(std::string_view what, std::string_view name, Location repeat, Location first, Reporter& report) {
  report(rule::repeated, repeat, "{} {} is given twice", what, shown(name)).related("first given here", first);
}

Finding report_conflict(Location one, Location other, std::string_view message, Reporter& report) {
  if (one.source == other.source && one.span.begin < other.span.begin) std::swap(one, other);
  return report(rule::conflict, one, "{}", message).related("conflicts with this", other);
}

}  // namespace guard::guardfile
