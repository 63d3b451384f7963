#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "src/guardrun/commands.h"

namespace {

int run(int argc, char** argv) {
  CLI::App app("Runs the tools of a manifest that guardc compiled.", "guardrun");
  app.set_version_flag("--version",
                       fmt::format("guardrun {} (manifest format {})", GUARD_VERSION, guard::manifest::format_version));
  app.require_subcommand(1);

  guard::RunOptions options{.version = GUARD_VERSION};
  const auto command = [&](const char* name, const char* description) {
    CLI::App* added = app.add_subcommand(name, description);
    added->add_option("MANIFEST", options.manifest, "A file from `guardc compile`")->required();
    added->add_option("--expect-digest", options.expected_digest, "Refuse any manifest but this one")
        ->type_name("DIGEST")
        ->check([](const std::string& digest) { return digest.empty() ? "the digest is empty" : ""; });
    return added;
  };
  CLI::App* call = command("call", "Run one tool and print its result");
  call->add_option("TOOL", options.tool, "The tool's name")->required();
  call->add_option("JSON", options.arguments, "The arguments as an object, or - to read them from standard input");
  call->add_flag("--dry-run", options.dry_run, "Only check the arguments and print the decision");
  CLI::App* serve = command("serve", "Serve the tools over MCP, on standard input and output or HTTP");
  CLI::Option* http =
      serve
          ->add_option("--http", options.http.address,
                       "Listen on [HOST:]PORT. Beyond loopback, GUARDRUN_TOKEN must hold a bearer token")
          ->type_name("ADDRESS");
  serve->add_option("--allow-origin", options.http.allowed_origins, "Accept this Origin, besides loopback ones")
      ->type_name("ORIGIN")
      ->allow_extra_args(false)
      ->needs(http);
  for (CLI::App* runs_tools : {call, serve}) {
    runs_tools->add_option("--audit", options.audit_path, "Append a JSON line for each call")->type_name("FILE");
  }
  command("doctor", "Check the live database and its credential against the manifest");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? guard::exit_clean : guard::exit_unusable;
  }
  options.over_http = http->count() > 0;
  if (call->parsed()) return guard::run_call(options);
  return serve->parsed() ? guard::run_serve(options) : guard::run_doctor(options);
}

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "guardrun: %s\n", error.what());
    return guard::exit_unusable;
  }
}
