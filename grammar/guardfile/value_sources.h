#pragma once

#include "grammar/guardfile/reporter.h"
#include "src/model/guardfile.h"

namespace guard::guardfile {

struct StatedSource {
  Provider provider = Provider::Env;
  Value address;
};

// The sources of a `value` node, in either of its forms, without those of unknown providers.
// `clients` are the names of the `oauth2-client` nodes.
std::vector<StatedSource> read_sources(Node value, const UniqueNames& clients, Reporter& report);
ValueChain chain_of(const std::vector<StatedSource>& sources);

void check_client_is_declared(const Value& name, const UniqueNames& clients, Reporter& report);

}  // namespace guard::guardfile
