#include "grammar/guardfile/inherit.h"

#include <filesystem>
#include <unordered_set>

#include "grammar/guardfile/family.h"
#include "grammar/guardfile/reader.h"
#include "grammar/guardfile/scalars.h"
#include "grammar/kdl/parser.h"
#include "src/base/input_limits.h"

namespace guard::guardfile {
namespace {

std::string identity_of(const std::string& path) {
  std::error_code error;
  const auto canonical = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : canonical.string();
}

// What a node of `wrap` defines, so that a nearer one with the same key replaces it. Empty where none does.
std::string key_of(Node node) {
  const std::string_view name = node.name();
  if (name == "can") return fmt::format("can {}\n{}", node.argument(0).text, node.argument(1).text);
  if (name == "restrict") return fmt::format("restrict {}", node.argument(0).text);
  return is_one_of(name, {"base-url", "auth"}) ? std::string(name) : "";
}

struct Layer {
  std::vector<Node> siblings;
  std::vector<Node> grants;
  std::vector<Node> settings;
};

void append(std::vector<Node>& nodes, const std::vector<Node>& more) {
  nodes.insert(nodes.end(), more.begin(), more.end());
}

using Keys = std::unordered_set<std::string>;

void define(const std::vector<Node>& nodes, Keys& defined) {
  for (const Node node : nodes) defined.insert(key_of(node));
}

// Adds those of a base's nodes that are inherited at all, and that nothing nearer defines.
void add_inherited(std::vector<Node>& nodes, std::vector<Node> inherited, Keys& defined) {
  std::erase_if(inherited, [&](Node node) {
    const std::string key = key_of(node);
    return key.empty() ? is_one_of(node.name(), {"database", "header", "proxy", "allow-metacharacters"})
                       : defined.contains(key);
  });
  define(inherited, defined);
  append(nodes, inherited);
}

// Of these siblings only the last file's count.
void add_siblings(std::vector<Node>& siblings, const std::vector<Node>& later) {
  for (const std::string_view single : {"instructions", "server-info", "rate-limit"}) {
    const auto is_single = [&](Node node) { return node.name() == single; };
    if (std::ranges::any_of(later, is_single)) std::erase_if(siblings, is_single);
  }
  append(siblings, later);
}

class Merger {
 public:
  Merger(std::deque<kdl::Document>& documents, Files& files, Diagnostics& syntax, Reporter& report)
      : documents_(documents), files_(files), syntax_(syntax), report_(report) {}

  Merged run() {
    Layer layer = flatten(documents_.front(), 0);
    merged_.siblings = std::move(layer.siblings);
    merged_.grants = std::move(layer.grants);
    merged_.settings = std::move(layer.settings);
    return std::move(merged_);
  }

 private:
  Layer flatten(const kdl::Document& document, int depth) {
    merged_.complete = merged_.complete && !document.misshapen;
    Layer own;
    for (const Node node : document.root().children()) own.siblings.push_back(node);
    const Node wrap = document.root().child("wrap");
    std::vector<Node> inherits;
    for (const Node node : wrap.children()) {
      const std::string_view name = node.name();
      (name == "can" || name == "proxy" ? own.grants : own.settings).push_back(node);
      if (name == "inherit") inherits.push_back(node);
    }
    if (inherits.empty()) return own;

    open_.push_back(identity_of(document.source->path()));
    Keys defined;
    define(own.grants, defined);
    define(own.settings, defined);
    Layer layer;
    for (const Node inherit : inherits) {
      const kdl::Document* base = load(inherit, depth + 1);
      if (base == nullptr) {
        merged_.complete = false;
        continue;
      }
      Layer inherited = flatten(*base, depth + 1);
      add_inherited(layer.grants, std::move(inherited.grants), defined);
      add_inherited(layer.settings, std::move(inherited.settings), defined);
      add_siblings(layer.siblings, inherited.siblings);
    }
    open_.pop_back();
    append(layer.grants, own.grants);
    append(layer.settings, own.settings);
    add_siblings(layer.siblings, own.siblings);
    return layer;
  }

  const kdl::Document* load(Node inherit, int depth) {
    const Value stated = inherit.argument(0);
    if (text_of(stated).empty() || inherit.damaged()) return nullptr;
    const auto refuse = [&](std::string_view why) {
      report_(rule::invalid_inherit, stated.location, "cannot inherit {}: {}", shown(stated.text), why);
      return nullptr;
    };
    const Source& child = *stated.location.source;
    if (child.path() == standard_input_path) return refuse("this text has no path of its own; give --stdin-filename");
    if (stated.text.starts_with('/')) return refuse("the path must be relative to this file");
    if (depth > limits::inherit_depth) return refuse(fmt::format("more than {} levels", limits::inherit_depth));
    const std::string path = path_beside(child, stated.text);
    const std::string identity = identity_of(path);
    if (std::ranges::find(open_, identity) != open_.end()) return refuse("that makes a cycle");
    if (!reached_.insert(identity).second) return refuse("it is already inherited");
    const auto source = files_.read(path);
    if (!source) return refuse(source.error());

    const kdl::Document& base = documents_.emplace_back(kdl::parse(**source, syntax_));
    if (const auto family = other_family(base.root())) {
      if (family->value != "spec-driven") return refuse(fmt::format("it is of the {} family", family->value));
      merged_.other_family = {family->value, documents_.front().root().child("wrap").child("inherit").head()};
      return nullptr;
    }
    return base.root().child("wrap") ? &base : refuse("it has no `wrap`");
  }

  std::deque<kdl::Document>& documents_;
  Files& files_;
  Diagnostics& syntax_;
  Reporter& report_;
  Merged merged_;
  std::vector<std::string> open_;
  std::unordered_set<std::string> reached_;
};

}  // namespace

Merged merge(std::deque<kdl::Document>& documents, Files& files, Diagnostics& syntax, Reporter& report) {
  return Merger(documents, files, syntax, report).run();
}

}  // namespace guard::guardfile
