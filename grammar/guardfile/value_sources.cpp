#include "grammar/guardfile/value_sources.h"

#include <algorithm>
#include <array>

#include "grammar/guardfile/scalars.h"

namespace guard::guardfile {
namespace {

// In the order of Provider.
constexpr std::array<std::string_view, 4> provider_names = {"env", "file", "literal", "oauth2"};

}  // namespace

std::vector<StatedSource> read_sources(Node value, const UniqueNames& clients, Reporter& report) {
  if (!value || value.damaged()) return {};
  std::vector<std::pair<Value, Value>> stated;
  if (value.argument(1)) stated.emplace_back(value.argument(0), value.argument(1));
  for (const Node source : value.children()) {
    stated.emplace_back(Value{kdl::Kind::String, source.name(), source.name_location()}, source.argument(0));
  }
  if (stated.empty() || (value.argument(0) && value.has_block())) {
    report(rule::malformed_node, value.head(), "`value` takes either a provider and an address, or a block of sources")
        .help(R"(write `value env "NAME"`, or `value { env "NAME"; file "PATH" }`)");
    return {};
  }

  std::vector<StatedSource> sources;
  std::vector<Value> unknown;
  for (const auto& [provider, address] : stated) {
    const auto* known = std::ranges::find(provider_names, provider.text);
    if (known == provider_names.end()) {
      unknown.push_back(provider);
      continue;
    }
    sources.push_back({static_cast<Provider>(known - provider_names.begin()), address});
    if (sources.back().provider == Provider::Oauth2) check_client_is_declared(address, clients, report);
  }
  for (const Value& provider : unknown) {
    report(sources.empty() ? rule::invalid_value : rule::no_effect, provider.location,
           "the provider {} is unknown, so it never gives a value", shown(provider.text))
        .help("use `env`, `file`, `literal` or `oauth2`")
        .did_you_mean(provider, provider_names);
  }
  return sources;
}

ValueChain chain_of(const std::vector<StatedSource>& sources) {
  ValueChain chain;
  for (const StatedSource& source : sources) chain.push_back({source.provider, std::string(source.address.text)});
  return chain;
}

void check_client_is_declared(const Value& name, const UniqueNames& clients, Reporter& report) {
  if (!name.is_string() || clients.find(name.text)) return;
  report(rule::unknown_reference, name.location, "no `oauth2-client` is named {}", shown(name.text));
}

}  // namespace guard::guardfile
