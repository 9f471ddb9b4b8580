#pragma once

#include <span>
#include <string>

#include "document/yaml_node.hpp"

namespace muster {

// A map as YAML, with its comments.
[[nodiscard]] std::string yaml_text(const YamlNode& draft);
// A stream of such documents.
[[nodiscard]] std::string documents_yaml(std::span<const YamlNode> documents);
// A List that serves as an input too. Its `guesses` take the place of the comments.
[[nodiscard]] std::string documents_json(std::span<const YamlNode> documents);

}  // namespace muster
