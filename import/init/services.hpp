#pragma once

#include <vector>

#include "import/init/pools.hpp"

namespace muster::init {

// Objects that request the same resources as the dump's service pods, except for the pods of
// DaemonSets that are in the dump. The pools that they run on get a label for them to select.
[[nodiscard]] std::vector<YamlNode> stand_ins_for_services(const ClusterDump& dump,
                                                           std::vector<InferredPool>& pools);

}  // namespace muster::init
