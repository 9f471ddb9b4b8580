#include "models/kube/pool_name.hpp"

namespace muster {

std::string listed_name(const NodePool& pool) {
  if (pool.kind.name.empty()) return pool.name;
  for (const char* key :
       {"karpenter.sh/nodepool", "eks.amazonaws.com/nodegroup", "cloud.google.com/gke-nodepool",
        "kubernetes.azure.com/agentpool", "node.kubernetes.io/instance-type"}) {
    if (const auto label = pool.kind.labels.find(key); label != pool.kind.labels.end())
      return label->second;
  }
  return pool.name;
}

}  // namespace muster
