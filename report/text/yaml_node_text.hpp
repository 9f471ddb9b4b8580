#pragma once

#include <span>
#include <string>

#include "document/yaml_node.hpp"

namespace muster {

// A map as YAML, with its comments.
[[nodiscard]] std::string yaml_text(const YamlNode& node);
// A stream of such documents.
[[nodiscard]] std::string documents_yaml(std::span<const YamlNode> documents);
// A Kubernetes List, which muster also accepts as input. Its `guesses` field replaces the comments.
[[nodiscard]] std::string documents_json(std::span<const YamlNode> documents);

}  // namespace muster
