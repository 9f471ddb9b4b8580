#pragma once

#include "import/redaction/field_rules.hpp"

namespace muster {

// A map of Spark's settings.
extern const RedactionScope kSparkConfScope;

[[nodiscard]] FieldRules spark_field_rules();

}  // namespace muster
