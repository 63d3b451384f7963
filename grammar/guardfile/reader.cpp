#include "grammar/guardfile/reader.h"

#include <array>
#include <iterator>

#include "grammar/guardfile/content.h"
#include "grammar/guardfile/controls.h"
#include "grammar/guardfile/family.h"
#include "grammar/guardfile/scalars.h"
#include "grammar/guardfile/shape.h"
#include "grammar/guardfile/tool_controls.h"
#include "grammar/guardfile/waivers.h"
#include "grammar/guardfile/wrap.h"
#include "grammar/kdl/parser.h"
#include "src/base/input_limits.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

void check_annotations(const kdl::Document& document, Reporter& report) {
  for (const kdl::Annotation& annotation : document.annotations) {
    if (report.full()) return;
    const Location location{document.source, annotation.span};
    report(rule::no_effect, location, "a type annotation means nothing in a guardfile")
        .fix("remove it", location, "", true);
  }
}

void check_shorthands(const kdl::Document& document, Reporter& report) {
  for (const Span span : document.shorthands) {
    const Location location{document.source, span};
    const std::string keyword = fmt::format("#{}", location.text());
    report(rule::not_portable, location, "mcp-beaver will not load a bare `{}` where `inherit` is used",
           location.text())
        .fix(fmt::format("write `{}`", keyword), location, keyword, true);
  }
}

void report_family(const Located<std::string_view>& family, Found found, Reporter& report) {
  const rule::Name name{rule::unsupported_family.name, found == Found::Named ? Severity::Error : Severity::Warning};
  report(name, family.location, "this is a guardfile of the {} family, which guardc does not check", family.value)
      .help("that family holds no SQL; check the file with umbra or mcp-beaver");
}

// Says whether the file was meant for a guardfile. Other KDL that a walk comes upon is none of our business.
bool report_missing_wrap(const kdl::Document& document, Found found, Reporter& report) {
  constexpr std::array<std::string_view, 1> wrap = {"wrap"};
  const Node root = document.root();
  Location location{document.source, {}};
  Value misspelt;
  for (const Node node : root.children()) {
    if (node.child("can") || node.name() == "can") misspelt = {kdl::Kind::String, node.name(), node.name_location()};
  }
  const bool meant = misspelt || document.source->path().ends_with(".mcp.kdl");
  if (document.has_errors || (!meant && found == Found::Walked)) return document.has_errors;
  report(rule::unsupported_family, misspelt ? misspelt.location : location, "this is not a guardfile: it has no `wrap`")
      .help(root.child("policy") ? "pass a policy file with --policy" : "declare the tools in `wrap NAME { ... }`")
      .did_you_mean(misspelt, wrap);
  return meant;
}

void read_merged(const Merged& merged, Files& files, Guardfile& guardfile, PolicySet& policy, Reporter& report) {
  check_shapes(merged.siblings, Place::File, "wrap", report);
  for (const Node node : merged.siblings) {
    if (node.name() == "wrap") check_head(node, *find_node(Place::File, "wrap"), report);
  }
  check_shapes(merged.settings, Place::Wrap, {}, report);

  guardfile.controls = controls_among(merged.siblings, report);
  for (const Policy& own : guardfile.controls.policies) policy.add(own);

  const UniqueNames clients = read_content(merged.siblings, files, guardfile, report);
  const std::vector<Grant> grants = read_grants(merged.grants, clients, guardfile, report);
  read_wrap(merged, grants, clients, guardfile, report);
  read_tool_controls(merged, grants, clients, policy, guardfile, report);
}

}  // namespace

Reading read(const Source& source, Found found, Files& files, Diagnostics& diagnostics, const PolicySet& outside) {
  Reading reading{.policy = outside};
  Guardfile& guardfile = reading.guardfile;
  Diagnostics syntax;
  Reporter report;
  std::deque<kdl::Document> documents;
  const Node root = documents.emplace_back(kdl::parse(source, syntax)).root();
  const Node wrap = root.child("wrap");
  auto family = other_family(root);
  Merged merged;
  if (wrap && !family) {
    merged = merge(documents, files, syntax, report);
    family = merged.other_family;
  }

  if (family) {
    reading.is_guardfile = false;
    report_family(*family, found, report);
  } else if (!wrap) {
    reading.is_guardfile = report_missing_wrap(documents.front(), found, report);
  } else if (merged.grants.size() > limits::grants) {
    report(rule::malformed_node, wrap.head(), "a guardfile may hold at most {} grants", limits::grants);
  } else {
    guardfile.location = wrap.head();
    if (const auto names = wrap.arguments(); !names.empty()) guardfile.name = names.back().text;
    read_merged(merged, files, guardfile, reading.policy, report);
    for (const kdl::Document& document : documents) {
      check_annotations(document, report);
      if (documents.size() > 1) check_shorthands(document, report);
      read_waivers(document, guardfile.waivers, report);
      guardfile.storage.push_back(document.decoded);
      if (document.source != &source) guardfile.bases.push_back(document.source);
    }
  }
  if (reading.is_guardfile || found == Found::Named || has_errors(syntax)) {
    std::ranges::move(syntax, std::back_inserter(diagnostics));
  }
  report.move_to(diagnostics);
  return reading;
}

Controls read_controls(const Source& source, Diagnostics& diagnostics) {
  const kdl::Document document = kdl::parse(source, diagnostics);
  Reporter report;
  std::vector<Node> nodes;
  for (const Node node : document.root().children()) {
    if (is_control(node)) {
      nodes.push_back(node);
    } else {
      constexpr std::array<std::string_view, 2> names = {"policy", "schema"};
      report(rule::unknown_node, node.name_location(), "a policy file holds only `policy` and `schema`, not {}",
             shown(node.name()))
          .help(find_node(Place::Policy, node.name()) != nullptr ? "move it into `policy { ... }`" : "")
          .did_you_mean({kdl::Kind::String, node.name(), node.name_location()}, names);
    }
  }
  if (document.root().children().empty() && !document.has_errors) {
    report(rule::malformed_node, {&source, {}}, "this policy file is empty, so it would guard nothing");
  }
  check_shapes(nodes, Place::File, {}, report);
  check_annotations(document, report);
  Controls controls = controls_among(nodes, report);
  report.move_to(diagnostics);
  return controls;
}

bool is_about_serving_alone(const Diagnostic& diagnostic) {
  return is_one_of(diagnostic.rule, {rule::incomplete.name, rule::unknown_reference.name, rule::failing_tool.name});
}

}  // namespace guard::guardfile
