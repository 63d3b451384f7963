// Writes the man pages whose facts live in code, as roff.

#include <fmt/core.h>

#include <string>

#include "checks/checks.h"
#include "grammar/guardfile/nodes.h"
#include "src/base/text.h"
#include "src/report/report.h"

namespace guard {
namespace {

std::string escaped(std::string_view text) {
  std::string out = "\\&";
  for (const char c : trim(text)) {
    if (c == '\\') {
      out += "\\e";
    } else if (c == '-') {
      out += "\\-";
    } else if (c == '\'') {
      out += "\\(aq";
    } else {
      (out += c) += c == '\n' ? "\\&" : "";
    }
  }
  return out;
}

// Text in backticks is set in bold.
std::string prose(std::string_view text) {
  std::string out;
  bool bold = false;
  for (const char c : escaped(text)) {
    if (c == '`') {
      bold = !bold;
      out += bold ? "\\fB" : "\\fR";
    } else {
      out += c;
    }
  }
  return out;
}

void paragraphs(std::string_view text) {
  for (text = trim(text); !text.empty();) {
    const std::string_view paragraph = text.substr(0, text.find("\n\n"));
    fmt::print(".PP\n{}\n", prose(paragraph));
    text = trim(text.substr(paragraph.size()));
  }
}

void example(std::string_view text) { fmt::print(".PP\n.RS 4\n.EX\n{}\n.EE\n.RE\n", escaped(text)); }

void heading(std::string_view name, int section, std::string_view what) {
  fmt::print(".\\\" -*- coding: UTF-8 -*-\n.TH {0} {1} \"\" \"guardc " GUARD_VERSION
             "\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {2}\n.SH DESCRIPTION\n",
             name, section, what);
}

void rules_page() {
  heading("guardc-rules", 7, "what guardc refuses, and why");
  paragraphs(
      "Every finding names one of these rules. An error refuses the file, and only the policy can lift it. A warning "
      "can be waived in place: see `guardfile`(5).");
  fmt::print(".SH RULES\n");
  for (const checks::Rule* rule : checks::all_rules()) {
    fmt::print(".SS {} ({})\n{}.\n", escaped(rule->name), report::name_of(rule->severity), prose(rule->summary));
    paragraphs(rule->why);
    example(rule->example);
    paragraphs(rule->fix);
  }
  fmt::print(".SH SEE ALSO\n{}\n", prose("`guardc`(1), `guardfile`(5)"));
}

std::string remarks(guardfile::Count count, bool extension) {
  std::string text = guardfile::is_required(count) ? " Required." : "";
  if (guardfile::may_repeat(count)) text += " May be repeated.";
  return extension ? text + " Extension." : text;
}

void node_entry(const guardfile::NodeSpec& node) {
  std::string text = std::string(node.doc) + remarks(node.count, node.extension);
  if (node.block != guardfile::Place::Nowhere) {
    text += fmt::format(" Its block is under \"Nodes {}\".", guardfile::block_at(node.block).title);
  }
  fmt::print(".TP\n\\fB{}\\fR\n{}\n", escaped(guardfile::synopsis(node)), prose(text));
  if (node.properties.size() == 0) return;
  fmt::print(".RS\n");
  for (const guardfile::ValueSpec& property : node.properties) {
    fmt::print(".TP\n\\fB{}=\\fR {}\n{}\n", escaped(property.name), prose(guardfile::expectation(property)),
               prose(std::string(property.doc) + remarks(property.count, property.extension)));
  }
  fmt::print(".RE\n");
}

void guardfile_page() {
  heading("guardfile", 5, "the tools that a server offers, and the policy that binds them");
  paragraphs(
      "A guardfile is a KDL 2 document, by custom named NAME.mcp.kdl. Its one `wrap` node declares tools. A node, "
      "argument or property that this page does not list is an error. Paths are relative to the file.\n\n"
      "Other runtimes of the language refuse what is marked as an extension. To keep a file readable by them, put "
      "`schema` and `policy` in a file of their own, and pass that with `--policy`.");
  example(R"(wrap ward mcp shop {
    database pgx { value env "DATABASE_URL" }
    can get order {
        sql {
            statement "SELECT id, status FROM orders WHERE id = $1"
            param "id" type="integer" required=#true
        }
    }
})");
  paragraphs("A comment waives one warning for the node that it stands by, and must give a reason:");
  example("// guardc-allow RULE: REASON");
  fmt::print(".SH NODES\n");
  for (const guardfile::BlockSpec& block : guardfile::all_blocks()) {
    fmt::print(".SS Nodes {}\n", prose(block.title));
    for (const guardfile::NodeSpec& node : block.nodes) node_entry(node);
  }
  fmt::print(".SH SEE ALSO\n{}\n", prose("`guardc`(1), `guardrun`(1), `guardc-rules`(7)"));
}

}  // namespace
}  // namespace guard

int main(int argc, char** argv) try {
  const std::string_view page = argc == 2 ? argv[1] : "";
  if (page == "guardfile.5") {
    guard::guardfile_page();
  } else if (page == "guardc-rules.7") {
    guard::rules_page();
  } else {
    std::fputs("usage: generate guardfile.5|guardc-rules.7\n", stderr);
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
