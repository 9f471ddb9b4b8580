#pragma once

#include <vector>

#include "import/init/pools.hpp"

namespace muster::init {

// Objects that take the room which the dump's services have, but for those of DaemonSets that are
// in it. The pools that they are on get a label for them to select.
[[nodiscard]] std::vector<YamlNode> stand_ins_for_services(const ClusterDump& dump,
                                                           std::vector<DraftPool>& pools);

}  // namespace muster::init
