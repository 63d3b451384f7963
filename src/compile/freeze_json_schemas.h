#pragma once

// A tool's JSON Schemas, as text. They keep to the keywords that draft-07 and 2020-12 share, so they name no draft.

#include <string>

#include "src/model/guardfile.h"
#include "src/model/reach.h"

namespace guard::compile {

std::string input_schema(const SqlGrant& grant, bool takes_idempotency_key);

// Holds for every answer that guardrun can give, failures included: some clients validate those too.
std::string output_schema(const Reach& reach, Dialect dialect, bool writes);

}  // namespace guard::compile
