#pragma once

#include <string>
#include <tl/expected.hpp>

#include "src/manifest/manifest.h"

namespace guard {

using FrozenChain = flatbuffers::Vector<flatbuffers::Offset<manifest::ValueSource>>;

// The first value that is not empty. The error lists the sources that were tried, but never a literal's text.
tl::expected<std::string, std::string> resolve_chain(const FrozenChain& chain);

}  // namespace guard
