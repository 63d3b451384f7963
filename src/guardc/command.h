#pragma once

// What the commands share. Each is a plain struct of options and a `run` function, which main.cpp calls on a deep
// stack.

#include <memory>
#include <string>
#include <string_view>
#include <tl/expected.hpp>

#include "src/compile/analyze.h"
#include "src/report/report.h"

namespace guard::cli {

enum class Exit : uint8_t {
  Clean = 0,
  Refused = 1,
  Trouble = 2,  // wrong usage, unreadable input or no guardfile
};

// Writes to standard output, unbuffered. It throws if that fails, and main() then exits with Trouble.
void print(std::string_view text);

// Writes one line to standard error, after "guardc: ", with control characters escaped.
void complain(std::string_view message);
// complain(), for `return trouble(...)`.
Exit trouble(std::string_view message);

// `--format` and `--deny-warnings`.
struct Reporting {
  report::Format format = report::Format::Human;
  bool deny_warnings = false;
};

enum class Stream : uint8_t { Output = 1, Error = 2 };

// Prints findings in order, and gives the exit status that they call for.
Exit report_findings(Diagnostics diagnostics, const Reporting& reporting, Stream stream,
                     std::optional<report::Totals> totals = std::nullopt);

// A guardfile that passed, with its reaches and all that they point into.
struct Checked {
  std::unique_ptr<Files> files;
  std::unique_ptr<compile::Analyzer> analyzer;
  compile::Analysis analysis;
};

// Checks one named guardfile. The error has been reported; findings go to standard error. Warnings are printed only if
// the file is refused: otherwise they are in `analysis.diagnostics`, with those of its policy and schema, for the
// caller to add to and pass to report_findings(), or to drop. `text` is the file's, if it has been read already.
tl::expected<Checked, Exit> check_guardfile(const std::string& path, const compile::Outside& outside,
                                            const Reporting& reporting = {},
                                            std::optional<std::string> text = std::nullopt);

}  // namespace guard::cli
