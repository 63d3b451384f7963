// The command line, and nothing else: this is the one file that pays for CLI11.

#include <fmt/core.h>
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "checks/checks.h"
#include "grammar/sql/front_end.h"
#include "src/base/parallel.h"
#include "src/base/text.h"
#include "src/guardc/check_command.h"
#include "src/guardc/compile_command.h"
#include "src/guardc/completions_command.h"
#include "src/guardc/decide_command.h"
#include "src/guardc/diff_command.h"
#include "src/guardc/explain_command.h"
#include "src/guardc/init_command.h"
#include "src/guardc/inspect_command.h"
#include "src/guardc/role_command.h"
#include "src/lsp/server.h"

namespace guard::cli {
namespace {

using Action = std::function<Exit()>;

// Declares a command's flags, and gives what to do once they are parsed.
using Declare = Action (*)(CLI::App&);

template <class Options>
std::pair<Options&, Action> options_for_run() {
  const auto options = std::make_shared<Options>();
  return {*options, [options] { return run(*options); }};
}

// An empty path is most likely an unset shell variable, and must not mean "no policy".
std::string refuse_empty(const std::string& path) { return path.empty() ? "the path is empty" : ""; }

// The type name lists the choices, for --help and for completions.
template <class Enum>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Enum& target, std::span<const std::string_view> choices,
                        const std::string& help) {
  const std::string listed = CLI::detail::join(choices, "|");
  const auto choose = [=, &target](const std::string& word) {
    const auto choice = std::ranges::find(choices, word);
    if (choice == choices.end()) throw CLI::ValidationError(name, fmt::format("`{}` is not one of {}", word, listed));
    target = static_cast<Enum>(choice - choices.begin());
  };
  return app.add_option_function<std::string>(name, choose, help)->type_name(listed);
}

CLI::Option* add_schema(CLI::App& app, std::vector<std::string>& paths) {
  return app.add_option("--schema", paths, "DDL file, migration folder or SQLite database; may be repeated")
      ->type_name("PATH")
      ->allow_extra_args(false)
      ->check(refuse_empty);
}

void add_outside(CLI::App& app, compile::Outside& outside) {
  add_schema(app, outside.schema_paths);
  app.add_option("--policy", outside.policy_path, "Policy file to enforce as well")
      ->type_name("FILE")
      ->check(refuse_empty);
}

void add_reporting(CLI::App& app, Reporting& reporting) {
  add_choice(app, "--format", reporting.format, report::format_names, "How to print findings");
  app.add_flag("--deny-warnings", reporting.deny_warnings, "Treat warnings as errors");
}

void add_dialect(CLI::App& app, Dialect& dialect) {
  add_choice(app, "--dialect", dialect, dialect_names, "The database")->required();
}

Action declare_check(CLI::App& app) {
  auto [options, action] = options_for_run<CheckOptions>();
  app.add_option("PATH", options.paths, "Files, folders (default .), or - for standard input")->type_name("");
  add_outside(app, options.outside);
  add_reporting(app, options.reporting);
  app.add_flag("--fix", options.fix, "Apply the fixes that keep the meaning of a file");
  app.add_option("--stdin-filename", options.stdin_filename, "The file that standard input stands for")
      ->type_name("FILE");
  return action;
}

void add_file(CLI::App& app, const std::string& name, std::string& path, const std::string& help) {
  app.add_option(name, path, help)->type_name("")->required()->check(refuse_empty);
}

Action declare_compile(CLI::App& app) {
  auto [options, action] = options_for_run<CompileOptions>();
  add_file(app, "FILE", options.file, "The guardfile");
  app.add_option("-o,--output", options.output, "The manifest")->type_name("OUT")->required()->check(refuse_empty);
  add_outside(app, options.outside);
  add_reporting(app, options.reporting);
  app.add_flag("--verify", options.verify, "Write nothing; fail unless OUT is up to date");
  app.add_flag("--only-sql", options.only_sql, "Leave out the grants that are not SQL");
  return action;
}

Action declare_inspect(CLI::App& app) {
  auto [options, action] = options_for_run<InspectOptions>();
  add_file(app, "FILE", options.file, "A guardfile or manifest");
  add_outside(app, options.outside);
  app.add_flag("--json", options.json, "Print JSON");
  app.add_option("--who-reaches", options.who_reaches, "List only the tools that reach this table or column")
      ->type_name("NAME")
      ->check(
          [](const std::string& name) { return name.empty() ? "name a table or column, such as users.email" : ""; });
  return action;
}

Action declare_diff(CLI::App& app) {
  auto [options, action] = options_for_run<DiffOptions>();
  add_file(app, "OLD", options.old_file, "A guardfile or manifest");
  add_file(app, "NEW", options.new_file, "A guardfile or manifest");
  add_outside(app, options.outside);
  app.add_option("--old-schema", options.old_outside.schema_paths, "Replaces --schema for OLD; may be repeated")
      ->type_name("PATH")
      ->allow_extra_args(false)
      ->check(refuse_empty);
  app.add_option("--old-policy", options.old_outside.policy_path, "Replaces --policy for OLD")
      ->type_name("FILE")
      ->check(refuse_empty);
  add_choice(app, "--format", options.format, audit::diff_format_names, "How to print the changes");
  app.add_flag("--deny-review", options.deny_review, "Fail also on a change that needs review, such as a filter");
  return action;
}

Action declare_role(CLI::App& app) {
  auto [options, action] = options_for_run<RoleOptions>();
  add_file(app, "FILE", options.file, "A guardfile or manifest");
  app.add_option("--name", options.grantee.name, "The role, which is created if it is missing")
      ->type_name("ROLE")
      ->required();
  app.add_option("--host", options.grantee.host, "Grant to the existing MySQL or MariaDB account ROLE@HOST")
      ->type_name("HOST");
  add_outside(app, options.outside);
  return action;
}

Action declare_decide(CLI::App& app) {
  auto [options, action] = options_for_run<DecideOptions>();
  add_dialect(app, options.dialect);
  add_outside(app, options.outside);
  app.add_flag("--jsonl", options.jsonl, "Read one JSON request a line, and answer each");
  return action;
}

Action declare_explain(CLI::App& app) {
  auto [options, action] = options_for_run<ExplainOptions>();
  app.add_option("RULE", options.rule, "Without one, list the rules")->type_name("");
  return action;
}

Action declare_init(CLI::App& app) {
  auto [options, action] = options_for_run<InitOptions>();
  add_schema(app, options.schema_paths)->required();
  add_dialect(app, options.dialect);
  app.add_option("-o,--output", options.output, "Where to write (default app.mcp.kdl), or - for standard output")
      ->type_name("FILE")
      ->check(refuse_empty);
  return action;
}

Action declare_lsp(CLI::App& app) {
  const auto outside = std::make_shared<compile::Outside>();
  add_outside(app, *outside);
  app.add_flag("--stdio")->description("The only transport; some editors pass this");
  return [outside] { return lsp::serve(*outside) == 0 ? Exit::Clean : Exit::Refused; };
}

Action declare_completions(CLI::App& app);

struct Command {
  const char* name;
  const char* help;
  Declare declare;
};

constexpr auto commands = std::to_array<Command>({
    {"check", "Lint guardfiles", declare_check},
    {"compile", "Check a guardfile, then freeze it into a manifest", declare_compile},
    {"inspect", "Show the tools of a guardfile or manifest, and what each can reach", declare_inspect},
    {"diff", "Show what a change lets callers newly reach", declare_diff},
    {"role", "Print the least-privilege GRANT script for these tools", declare_role},
    {"decide", "Allow or deny the SQL on standard input", declare_decide},
    {"explain", "Say what a rule refuses, why, and how to fix it", declare_explain},
    {"init", "Write a starter guardfile and policy for a schema", declare_init},
    {"lsp", "Run the language server on standard input and output", declare_lsp},
    {"completions", "Print the completion script for a shell", declare_completions},
});

CommandSyntax syntax_of(const Command& command) {
  CLI::App app;
  command.declare(app);
  CommandSyntax syntax{command.name, command.help};
  for (const CLI::Option* option : app.get_options()) {
    std::vector<std::string> choices = CLI::detail::split(option->get_type_name(), '|');
    if (choices.size() == 1) choices.clear();
    if (!option->get_lnames().empty()) {
      syntax.flags.push_back({option->get_lnames()[0], option->get_description(), option->get_expected() > 0, choices});
    } else if (option->get_name() == "RULE") {
      for (const checks::Rule* rule : checks::all_rules()) syntax.choices.emplace_back(rule->name);
    } else {
      syntax.choices = choices;
    }
  }
  return syntax;
}

Action declare_completions(CLI::App& app) {
  const auto options = std::make_shared<CompletionsOptions>();
  add_choice(app, "SHELL", options->shell, shell_names, "The shell")->required();
  return [options] {
    for (const Command& command : commands) options->commands.push_back(syntax_of(command));
    return run(*options);
  };
}

std::string version() {
  std::string text = "guardc " GUARD_VERSION "\nGrammars: KDL 2 and 1";
  for (const std::string_view dialect : dialect_names) text += ", " + sql::grammar_version(*dialect_named(dialect));
  return text;
}

Exit unknown_command(std::string_view word) {
  std::vector<std::string_view> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.emplace_back(command.name);
  const std::string_view closest = closest_word(word, names);
  return trouble(fmt::format("there is no command `{}`; {}", word,
                             closest.empty() ? "see `guardc --help`" : fmt::format("did you mean `{}`?", closest)));
}

Exit parse_and_run(int argc, char** argv) {
  const std::string_view word = argc > 1 ? argv[1] : "";
  CLI::App app("Compiler and linter for guardfiles of named SQL statements", "guardc");
  app.set_version_flag("--version", version, "Print the versions of guardc and its grammars");
  app.footer("Exit status: 0 clean, 1 refused, 2 wrong usage or unreadable input.");
  // Only the command that was asked for declares its flags.
  Action action;
  for (const Command& command : commands) {
    if (word == command.name) action = command.declare(*app.add_subcommand(command.name, command.help));
    if (word.empty() || word.starts_with('-')) app.add_subcommand(command.name, command.help);
  }
  if (!action && !word.empty() && !word.starts_with('-')) return unknown_command(word);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return Exit::Clean;
  } catch (const CLI::ParseError& error) {
    return trouble(fmt::format("{}; see `guardc {}{}--help`", error.what(), action ? word : "", action ? " " : ""));
  }
  if (action) return action();
  std::fputs(app.help().c_str(), stderr);
  return Exit::Trouble;
}

}  // namespace
}  // namespace guard::cli

int main(int argc, char** argv) {
  using guard::cli::Exit;
  // A write then fails with an error, and the command cleans up after it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Left alone, glibc grows each thread's heap by one system call a page, and maps a long statement's buffers anew.
  constexpr int heap_step = 4 << 20;
  mallopt(M_TOP_PAD, heap_step);
  mallopt(M_MMAP_THRESHOLD, heap_step);
  Exit exit = Exit::Trouble;
  try {
    guard::run_on_deep_stack([&] { exit = guard::cli::parse_and_run(argc, argv); });
  } catch (const std::bad_alloc&) {
    guard::cli::complain("out of memory");
  } catch (const std::system_error& error) {
    // A reader such as `head` that has seen enough needs no message.
    if (error.code() != std::errc::broken_pipe) guard::cli::complain(error.what());
  } catch (const std::exception& error) {
    guard::cli::complain(error.what());
  }
  return static_cast<int>(exit);
}
