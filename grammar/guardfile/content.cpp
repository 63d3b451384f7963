#include "grammar/guardfile/content.h"

#include <arpa/inet.h>

#include <map>

#include "grammar/guardfile/scalars.h"
#include "grammar/kdl/numbers.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

constexpr size_t longest_instructions = 500;
constexpr size_t largest_app = size_t{10} << 20;

bool is_loopback(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  return host == "localhost" || (inet_pton(AF_INET, host.c_str(), &four) == 1 && host.starts_with("127.")) ||
         (inet_pton(AF_INET6, host.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six));
}

bool is_safe_for_credentials(std::string_view stated) {
  const std::string url = ascii_lower(stated);
  const bool secure = url.starts_with("https://");
  if (!secure && !url.starts_with("http://")) return false;
  std::string host = url.substr(url.find("://") + 3);
  host = host.substr(0, host.find_first_of("/?#"));
  host.erase(0, host.rfind('@') + 1);
  host = host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
  return secure ? !host.empty() : is_loopback(host);
}

class ContentReader {
 public:
  ContentReader(Files& files, Guardfile& guardfile, Reporter& report)
      : clients("the client", report), files_(files), guardfile_(guardfile), report_(report) {}

  void read(Node node) {
    const std::string_view name = node.name();
    if (name == "instructions") {
      read_instructions(node);
    } else if (name == "resource") {
      check_resource(node);
    } else if (name == "prompt") {
      check_prompt(node);
    } else if (name == "app") {
      check_app(node);
    } else if (name == "rate-limit") {
      read_rate_limit(node);
    } else if (name == "forward-header") {
      check_forwarded_header(node.argument(0));
    } else if (name == "oauth2-client") {
      check_client(node);
    }
  }

  UniqueNames clients;

 private:
  std::string joined_text(Node node) {
    std::string text;
    for (const Node line : node.children("text")) text.append(first_text(line)).append("\n");
    if (node.child("text") && trim(text).empty())
      report_(rule::invalid_value, node.head(), "the text of `{}` is empty", node.name());
    return std::string(trim(text));
  }

  void read_instructions(Node node) {
    guardfile_.instructions = joined_text(node);
    if (guardfile_.instructions.size() <= longest_instructions) return;
    report_(rule::invalid_value, node.head(), "the instructions take {} bytes, and the limit is {}",
            guardfile_.instructions.size(), longest_instructions);
  }

  void check_resource(Node node) {
    joined_text(node);
    uris_.add(node.property("uri"));
    const Value priority = node.property("priority");
    if (const auto number = kdl::to_double(priority); number && (*number < 0 || *number > 1)) {
      report_(rule::invalid_value, priority.location, "`priority` takes a number from 0 to 1");
    }
    UniqueNames roles("the role", report_);
    for (const Value& role : node.child("audience").arguments()) roles.add(role);
    if (!node.child("audience") && node.child("text")) {
      report_(rule::implicit_default, node.head(),
              "this resource has no `audience`, so a client may never show it to a model")
          .help(R"(add `audience "assistant"`, or "user")");
    }
  }

  void check_prompt(Node node) {
    joined_text(node);
    prompts_.add(node.argument(0));
    UniqueNames arguments("the argument", report_);
    for (const Node argument : node.children("argument")) arguments.add(argument.argument(0));
  }

  void check_app(Node node) {
    apps_.add(node.argument(0));
    const Value uri = node.property("uri");
    if (uris_.add(uri) && (!uri.text.starts_with("ui://") || uri.text == "ui://")) {
      report_(rule::invalid_value, uri.location, "an app's `uri` must start with ui://");
    }
    for (const Node tool : node.children("tool")) {
      const Value visibility = tool.property("visibility");
      if (!is_one_of(text_of(visibility), {"", "model", "app", "model app", "app model"})) {
        report_(rule::invalid_value, visibility.location, R"(`visibility` takes "model", "app" or "model app")");
      }
    }
    const Value file = node.property("file");
    if (text_of(file).empty()) return;
    const auto page = files_.read(path_beside(*file.location.source, file.text));
    if (!page) {
      report_(rule::invalid_value, file.location, "cannot read {}: {}", shown(file.text), page.error());
    } else if ((*page)->text().empty() || (*page)->text().size() > largest_app) {
      report_(rule::invalid_value, file.location, "an app's file must hold from 1 byte to {} MiB", largest_app >> 20);
    }
  }

  void read_rate_limit(Node node) {
    const Node store = node.child("store");
    if (const Node bucket = node.child("bucket"); bucket && !store) {
      report_(rule::conflict, bucket.name_location(), "`bucket` needs a `store` beside it");
    }
    if (first_text(node).empty()) return;
    const auto parts = split(first_text(node), '/');
    const auto count = count_in(trim(parts.front()));
    const auto window = duration_in(trim(parts.back()));
    if (parts.size() == 2 && count.value_or(0) > 0 && window) {
      guardfile_.rate_limit = {*count, *window};
    } else {
      report_(rule::invalid_value, node.argument(0).location,
              R"(`rate-limit` takes a count and a duration, both above zero, such as "10/1m")");
    }
  }

  void check_forwarded_header(const Value& header) {
    if (!header.is_string()) return;
    std::string name = ascii_lower(header.text);
    if (is_one_of(name, {"authorization", "proxy-authorization", "cookie", "host", "content-type", "content-length",
                         "traceparent", "mcp-session-id", "mcp-protocol-version"})) {
      report_(rule::invalid_value, header.location, "the header {} may not be forwarded", shown(header.text));
    }
    // A child may restate a base's.
    headers_.try_emplace(header.location.source, "the header", report_)
        .first->second.add(std::move(name), header.location);
  }

  void check_client(Node node) {
    clients.add(node.argument(0));
    const Value url = node.child("token-url").argument(0);
    if (!text_of(url).empty() && !is_safe_for_credentials(url.text)) {
      report_(rule::invalid_value, url.location, "`token-url` must use https, or http to a loopback address");
    }
  }

  Files& files_;
  Guardfile& guardfile_;
  Reporter& report_;
  UniqueNames uris_{"the URI", report_};
  UniqueNames prompts_{"the prompt", report_};
  UniqueNames apps_{"the app", report_};
  std::map<const Source*, UniqueNames> headers_;
};

}  // namespace

UniqueNames read_content(std::span<const Node> siblings, Files& files, Guardfile& guardfile, Reporter& report) {
  ContentReader reader(files, guardfile, report);
  for (const Node node : siblings) reader.read(node);
  return std::move(reader.clients);
}

}  // namespace guard::guardfile
