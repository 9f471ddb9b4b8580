#pragma once

#include <optional>

#include "frameworks/argo/parameters.hpp"

namespace muster::argo {

// What a `resource` template submits, if that has pods of its own.
struct CreatedObject {
  // A job object, a Workflow or a Pod. A null if it cannot be read.
  Value object;
  // Why it cannot be read, as a clause.
  std::string why_unread;
};

// Nothing if the template leads to no pods but its own.
[[nodiscard]] std::optional<CreatedObject> object_created_by(const Value& resource,
                                                             const Variables& variables);

}  // namespace muster::argo
