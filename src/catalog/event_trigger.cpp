#include "src/catalog/event_trigger.h"

#include "src/catalog/outline.h"
#include "src/catalog/set_off.h"

namespace guard::catalog {
namespace {

// Whether it may move or copy a relation that the trigger names only at run time.
bool takes_state_along(const ddl::Change& change) {
  const auto* create = std::get_if<ddl::CreateTable>(&change.node);
  if (create == nullptr) return ddl::is_any_of<ddl::Rename>(change);
  return create->from_query || std::ranges::any_of(create->parts, [](const ddl::TablePart& part) {
           return std::holds_alternative<ddl::Like>(part);
         });
}

}  // namespace

std::vector<const StoredFunction*> EventTrigger::routines() const {
  constexpr size_t least_steps = 64;
  session_.store.spend(least_steps);
  return SetOff(session_.store).by(function_);
}

bool EventTrigger::is_due(const ddl::Change& next, const Session& session, size_t definitions) {
  if (ddl::is_any_of<const ddl::Lookup*>(next)) return is_behind(definitions);
  if (!bears_on_schema(next) || ddl::is_any_of<ddl::CreateEventTrigger>(next)) return false;
  const bool due = takes_state_along(next) || bears_on(session.text_of(next.span)) ||
                   (is_behind(definitions) && session.search_path != session_.search_path);
  if (ddl::is_any_of<ddl::CreateFunction, ddl::Rename>(next)) watched_.reset();
  return due;
}

bool EventTrigger::bears_on(std::string_view statement) {
  if (!watched_) {
    watched_.emplace().insert(ascii_lower(qualified(function_).name));
    for (const StoredFunction* routine : routines()) {
      const std::string text = ascii_lower(routine->body.text);
      session_.store.spend(4 * text.size());
      const auto words = split_words(text);
      watched_->insert(ascii_lower(routine->name));
      for (const Phrase& phrase : outline(words)) {
        watched_->emplace(phrase.name);
        for (const std::string_view word : {"on", "to", "references", "from", "join", "like", "inherit", "inherits"}) {
          for (const std::string_view name : phrase.names_after(word)) watched_->emplace(name);
        }
      }
    }
  }
  session_.store.spend(4 * statement.size());
  const std::string text = ascii_lower(statement);
  return std::ranges::any_of(distinct_words(text), [&](std::string_view word) { return watched_->contains(word); });
}

void EventTrigger::take_path_of(const Session& session) {
  session_.search_path = session.search_path;
  session_.path_is_default = session.path_is_default;
}

void EventTrigger::drop_repeated_warnings(size_t first) {
  Diagnostics& all = session_.diagnostics;
  const auto is_repeat = [&](const Diagnostic& warning) { return !warned_.insert(warning.message).second; };
  all.erase(std::remove_if(all.begin() + static_cast<ptrdiff_t>(first), all.end(), is_repeat), all.end());
}

}  // namespace guard::catalog
