#pragma once

#include <span>
#include <string>

#include "models/draft.hpp"

namespace muster {

// A map as YAML, with its comments.
[[nodiscard]] std::string draft_yaml(const Draft& draft);
// A stream of such documents.
[[nodiscard]] std::string drafts_yaml(std::span<const Draft> documents);
// A List that serves as an input too. Its `guesses` take the place of the comments.
[[nodiscard]] std::string drafts_json(std::span<const Draft> documents);

}  // namespace muster
