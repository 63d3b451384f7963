#pragma once

#include <span>

#include "src/base/diagnostic.h"
#include "src/model/guardfile.h"

namespace guard::compile {

// Removes the warnings that the waivers cover, and reports each waiver in `own_file` that covers none. A base's waiver
// may serve a grant that this file replaces, so it is judged only when the base is checked.
void apply_waivers(std::span<const Waiver> waivers, const Source& own_file, Diagnostics& diagnostics);

// What to tell someone who names a rule that does not exist.
std::string help_for_unknown_rule(std::string_view name);

}  // namespace guard::compile
