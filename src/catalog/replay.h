#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_set>

#include "src/catalog/event_trigger.h"
#include "src/catalog/script.h"
#include "src/catalog/session.h"
#include "src/catalog/set_off.h"

namespace guard::catalog {

// Runs scripts, change by change, into a store.
class Replay {
 public:
  Replay(Store& store, Files& files, const DescribeQuery& describe, Diagnostics& diagnostics);

  // Starts a new connection, for the passages that follow. They are passed over if the file has run already, named or
  // included.
  void start(Script& script);
  void run(Passage passage, const ddl::Condition* condition = nullptr);
  void finish();

  // How many statements so far define or change something, or may.
  size_t definitions() const { return definitions_; }

 private:
  // A change that stands before the relation that it needs.
  struct Waiting {
    const ddl::Change* change = nullptr;
    Session session;
  };

  void run(const ddl::Change& change, Session& session);
  void carry_out(const ddl::Change& change, Session& session);
  void set_path(const ddl::SetSearchPath& set, Session& session);
  // A change that has waited before is `kept` already.
  bool put_off(const ddl::Change& change, const Session& session, bool kept = false);
  void wake();
  void invoke(const ddl::Invoke& call, Session& session);
  void write(ddl::Write write, const Session& session);
  void fire_event_triggers(const ddl::Change& next, const Session& session);
  void fire(EventTrigger& trigger);
  // Whether and how often they run is not known.
  void run_perhaps(const std::vector<const StoredFunction*>& routines, const Session& session);
  // False, with the schema in doubt, once routines have done more than the size of the scripts can account for.
  bool can_afford(const StoredFunction& routine, const ddl::Block& effects, const Session& session);
  void include(std::string_view path, const Session& session);
  // The next file may run on the same one, unless `surely`.
  void end_connection(bool surely = false);

  Files& files_;
  Answers answers_;
  Session session_;
  std::optional<std::pair<SearchPath, bool>> path_after_commit_;  // and whether it is the default
  bool repeated_ = false;
  std::unordered_set<const Source*> listed_;
  std::unordered_set<const Source*> included_;
  std::multimap<std::string, Waiting> waiting_;
  std::vector<StoredRelation*> temporary_;
  std::vector<const StoredFunction*> running_;
  bool some_routine_holds_ddl_ = false;
  // Both start anew after any change that may give a write more to set off.
  std::optional<SetOff> set_off_;
  std::unordered_set<const StoredFunction*> perhaps_ran_;
  bool changed_since_write_ = false;
  std::deque<EventTrigger> event_triggers_;
  bool firing_ = false;
  size_t statements_ = 0;
  size_t invoked_changes_ = 0;
  Location gave_up_on_calls_;
  Location gave_up_on_includes_;
  size_t includes_ = 0;
  int include_depth_ = 0;
  size_t definitions_ = 0;
};

}  // namespace guard::catalog
