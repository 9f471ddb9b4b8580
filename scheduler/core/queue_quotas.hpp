#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/core/state/catalog.hpp"

// What a scheduler promises its queues, for the results on fairness.
namespace muster {

// One figure for each resource of each flavor, at flavor * resources + resource, in ResourceTable's
// units. A scheduler without flavors has one.
using QuotaFigures = Eigen::ArrayXd;

// A queue, or a set of queues that lend to each other.
struct QueueQuota {
  static constexpr double kUnstated = -1;

  // Empty for a set that results do not list.
  std::string name;
  // A position in QueueQuotas::members.
  std::optional<std::size_t> parent;
  // It includes the quotas of its children. Where it is kUnstated, their sum stands in for it.
  QuotaFigures quota;
  // The most that it lends. Empty if it has no limit.
  QuotaFigures lending_limit;
};

struct QueueQuotas {
  // The scheduler's queues come first, by QueueId. Empty if it rations nothing between queues.
  std::vector<QueueQuota> members;
  // Whether the figures change with the cluster's size. The members never do.
  bool follow_cluster = false;
};

// What one pod takes from its queue's QuotaFigures.
struct QuotaCharge {
  Eigen::Index figure = 0;
  std::int64_t amount = 0;
};

using QuotaCharges = std::vector<QuotaCharge>;

// kUnstated for the resources that `list` lacks.
[[nodiscard]] inline QuotaFigures stated_in(const ResourceList& list,
                                            const ResourceTable& resources) {
  QuotaFigures figures = resources.dense(list).cast<double>();
  for (ResourceId resource = 0; resource < resources.size(); ++resource) {
    if (!list.contains(resources.name(resource))) figures[resource] = QueueQuota::kUnstated;
  }
  return figures;
}

}  // namespace muster
