#pragma once

#include <string>
#include <tuple>
#include <utility>

#include "src/base/input_limits.h"
#include "src/resolve/resolve.h"
#include "src/resolve/scope.h"

namespace guard::resolve {

// Thrown past a limit. The statement is then refused.
struct TooComplex {
  Span span;
  std::string_view reason;
};

// Where the resolver is: in the statement, or in something of the schema that the statement reaches.
struct Position {
  Route route = direct;
  Span anchor;  // where the route leaves the statement
  const catalog::Body* body = nullptr;
  Deferred* deferring = nullptr;
  const Scope* aggregating = nullptr;  // where the innermost aggregate around it is called
  bool in_aggregate = false;
  bool in_cte = false;
};

// A Var that has to be fixed for one entry of Reach::scoped to hold.
struct Obligation {
  Var var = no_var;
  ScopeFault otherwise = ScopeFault::Unfiltered;
  ValueType column_type;
};

// The state of resolving one statement.
class Context {
 public:
  Context(const Setting& setting, Memory memory, Reach& reach);

  Dialect dialect() const { return setting.dialect; }
  bool postgres() const { return dialect() == Dialect::Postgres; }
  bool sqlite() const { return dialect() == Dialect::Sqlite; }
  bool mysql_family() const { return is_mysql_family(dialect()); }
  const catalog::Viewpoint& viewpoint() const;
  bool in_view() const { return at.route != direct && reach.steps[at.route].kind == StepKind::View; }
  bool in_trigger() const { return reach.hop(at.route, StepKind::Trigger) != nullptr; }

  Origin origin(Span span) const { return {at.route == direct ? span : at.anchor, at.route}; }
  Problem& problem(ProblemKind kind, Span span, std::string message, std::string help = {});
  // Only of the statement's own names: the server has already taken the schema's.
  void doubt(DoubtKind kind, Span span, std::string_view name, std::string_view declared = {});
  Effect& effect(EffectKind kind, Span span);
  void spend(size_t steps, Span span) {
    steps_ += steps;
    if (steps_ > limits::resolver_steps) give_up(span, "reaches too many tables and columns");
  }
  [[noreturn]] void give_up(Span span, std::string_view reason) const;

  // Never destroyed, so it must keep all that it owns in `memory`.
  template <class T, class... Arguments>
  T& make(Arguments&&... arguments) {
    return *std::construct_at(memory->allocate<T>(1), memory, std::forward<Arguments>(arguments)...);
  }

  // What has been worked out for a view, routine or key of the schema, so that nothing is traced twice; null at first.
  // It is kept apart for routes that the rules judge differently.
  template <class T>
  T*& memo(const void* object, int variant = 0) {
    return std::get<T*>(memos_[{object, (variant << 8) | standing()}]);
  }

  const Setting& setting;
  const PolicySet& policy;
  Memory memory;
  Reach& reach;
  Confinement graph;
  Vec<Obligation> obligations;  // one for each entry of reach.scoped
  Vec<Var> placeholder_vars;    // one for each entry of reach.placeholders
  Position at;
  // Only the result's columns are wanted, so views and routines are not entered.
  bool shallow = false;
  // SQLite's OR REPLACE also governs the writes of the triggers that its statement sets off.
  bool replacing = false;
  // A function that the policy allows has chosen the rows, so `scope` asks nothing of them.
  bool rows_vouched_for = false;
  size_t row_multiplying_calls = 0;
  size_t repeated_views = 0;

 private:
  friend class Nesting;

  int standing() const;

  Map<std::pair<const void*, int>, std::tuple<Shared*, Table*, const catalog::Function*>> memos_;
  size_t steps_ = 0;
  int depth_ = 0;
};

// Guards one level of recursion.
class Nesting {
 public:
  Nesting(Context& context, Span span) : context_(context) {
    if (context.depth_ == deepest) context.give_up(span, "is nested too deeply");
    ++context.depth_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --context_.depth_; }

 private:
  // A statement may nest limits::sql_depth deep, and so may each view beneath it.
  static constexpr int deepest = 4 * limits::sql_depth;

  Context& context_;
};

Step view_step(const catalog::Relation& view);
Step kin_step(const catalog::Relation& kin);
Step content_step(const catalog::Relation& relation);

// Puts the position back when it ends.
class Excursion {
 public:
  Excursion(Context& context, Span span) : context_(context), nesting_(context, span), saved_(context.at) {}
  // Goes one hop further along the route, into `body` if there is one.
  Excursion(Context& context, Span span, Step step, const catalog::Body* body = nullptr);
  Excursion(const Excursion&) = delete;
  Excursion& operator=(const Excursion&) = delete;
  ~Excursion() { context_.at = saved_; }

 private:
  Context& context_;
  Nesting nesting_;
  Position saved_;
};

}  // namespace guard::resolve
