#pragma once

#include "import/redaction/field_rules.hpp"

namespace muster {

[[nodiscard]] FieldRules flyte_field_rules();

}  // namespace muster
