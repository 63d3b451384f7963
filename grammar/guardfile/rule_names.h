#pragma once

#include <string_view>

#include "src/base/diagnostic.h"

// The rules that the reader reports. checks/language_rules.cpp explains them.
namespace guard::guardfile::rule {

struct Name {
  std::string_view name;
  Severity severity = Severity::Error;
};

inline constexpr Name unsupported_family{"unsupported-family"};
inline constexpr Name unknown_node{"unknown-node"};
inline constexpr Name unknown_property{"unknown-property"};
inline constexpr Name malformed_node{"malformed-node"};
inline constexpr Name invalid_value{"invalid-value"};
inline constexpr Name repeated{"repeated-definition"};
inline constexpr Name conflict{"conflicting-settings"};
inline constexpr Name duplicate_tool{"duplicate-tool"};
inline constexpr Name unknown_reference{"unknown-reference"};
inline constexpr Name incomplete{"incomplete-guardfile"};
inline constexpr Name invalid_inherit{"invalid-inherit"};
inline constexpr Name ineffective_guard{"ineffective-guard"};

inline constexpr Name no_effect{"no-effect", Severity::Warning};
inline constexpr Name not_portable{"not-portable", Severity::Warning};
inline constexpr Name failing_tool{"failing-tool", Severity::Warning};
inline constexpr Name implicit_default{"implicit-default", Severity::Warning};
inline constexpr Name literal_password{"literal-password", Severity::Warning};
inline constexpr Name rewritten_statement{"rewritten-statement", Severity::Warning};
inline constexpr Name invalid_waiver{"invalid-waiver", Severity::Warning};

}  // namespace guard::guardfile::rule
