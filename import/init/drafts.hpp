#pragma once

#include <span>
#include <vector>

#include "document/yaml_node_value.hpp"
#include "import/scenario/scenario_reader.hpp"

namespace muster::init {

// Reads what `init` is about to write: a Scenario, and the objects that follow it. Throws
// InputError.
[[nodiscard]] inline Scenario scenario_from(const YamlNode& document,
                                            std::span<const YamlNode> drafts,
                                            const Origin& origin) {
  std::vector<Value> objects;
  for (const YamlNode& draft : drafts) objects.push_back(value_of(draft, origin));
  return read_scenario(value_of(document, origin), objects);
}

// The workloads of one entry of `workloads`, with any that only take up room. Throws InputError.
[[nodiscard]] inline std::vector<Workload> workloads_from(const YamlNode& entry,
                                                          const Origin& origin,
                                                          std::span<const YamlNode> objects = {}) {
  Scenario read =
      scenario_from(YamlNode::map("workloads", YamlNode::list({entry})), objects, origin);
  std::ranges::move(read.background, std::back_inserter(read.workloads));
  return std::move(read.workloads);
}

}  // namespace muster::init
