#pragma once

#include "import/objects/known_fields.hpp"

namespace muster::argo {

// The fields of a CronWorkflow, or else of a Workflow or a template, from Argo's JSON schema.
[[nodiscard]] KnownFields argo_fields(bool is_cron);

}  // namespace muster::argo
