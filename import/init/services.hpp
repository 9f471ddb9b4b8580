#pragma once

#include <vector>

#include "import/init/nodes/pools.hpp"

namespace muster::init {

// A Deployment for each service in the dump, whether its pods or its object shows it, and for
// `lasting_pods`. Services of
// one namespace whose pods are alike share one.
[[nodiscard]] std::vector<YamlNode> services_of(const ClusterDump& dump,
                                                const std::set<const Value*>& lasting_pods);

// For each pool, a DaemonSet with the mean request of its static pods and of the pods of DaemonSets
// that the dump lacks. Such a pool gets a label for that DaemonSet to select.
[[nodiscard]] std::vector<YamlNode> stand_ins_for_daemons(const ClusterDump& dump,
                                                          std::vector<InferredPool>& pools);

}  // namespace muster::init
