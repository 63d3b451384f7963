#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <unordered_map>

#include "grammar/guardfile/rule_names.h"
#include "grammar/kdl/document.h"

namespace guard::guardfile {

using kdl::Node;
using kdl::Value;

// A finding just reported, to which more can be added at once.
class Finding {
 public:
  explicit Finding(Diagnostic& diagnostic) : diagnostic_(diagnostic) {}

  Finding& help(std::string text);
  Finding& related(std::string message, Location location);
  Finding& fix(std::string title, Location location, std::string replacement, bool safe);
  // Offers the candidate closest to a word, if one is close.
  Finding& did_you_mean(const Value& word, std::span<const std::string_view> candidates);

 private:
  Diagnostic& diagnostic_;
};

class Reporter {
 public:
  template <class... Arguments>
  Finding operator()(rule::Name rule, Location location, fmt::format_string<Arguments...> message,
                     Arguments&&... arguments) {
    return add(rule, location, fmt::format(message, std::forward<Arguments>(arguments)...));
  }

  // Past a limit, findings are dropped and the file is refused.
  bool full() const;
  void take(Reporter&& other);
  void move_to(Diagnostics& diagnostics);

 private:
  Finding add(rule::Name rule, Location location, std::string message);

  Diagnostics found_;
  Diagnostic dropped_;
};

// A value as a message may show it: in backticks, cropped, and never with a password.
std::string shown(std::string_view text);

// Names that may each be given once.
class UniqueNames {
 public:
  // `what` starts the message, such as "the input".
  UniqueNames(std::string_view what, Reporter& report) : what_(what), report_(report) {}

  // Reports a repeat, and says whether the name is new.
  bool add(std::string name, Location location);
  bool add(const Value& name) { return name.is_string() && add(std::string(name.text), name.location); }
  // Where it was given, if it was.
  Location find(std::string_view name) const;
  bool empty() const { return seen_.empty(); }

 private:
  std::string_view what_;
  Reporter& report_;
  std::unordered_map<std::string, Location> seen_;
};

void report_repeat(std::string_view what, std::string_view name, Location repeat, Location first, Reporter& report);
// Blames whichever of the two comes later.
Finding report_conflict(Location one, Location other, std::string_view message, Reporter& report);

}  // namespace guard::guardfile
