#include "sim/autoscaling/forecast.hpp"

#include "sim/autoscaling/autoscaler.hpp"

namespace muster {
namespace {

// Without a limit, a pod that fits a new node in the autoscaler's simulation but not for the
// scheduler would trigger scale-ups for ever.
constexpr int kMostScaleUps = 200;

}  // namespace

ScaleUpForecast::ScaleUpForecast(const Autoscaler* autoscaler) : autoscaler_(autoscaler) {
  if (autoscaler != nullptr) node_counts_ = autoscaler->best_case_node_counts();
}

bool ScaleUpForecast::grow(Cluster& cluster) {
  if (autoscaler_ == nullptr || ++rounds_ > kMostScaleUps) return false;
  const std::vector<std::size_t> pools = autoscaler_->grow(cluster, node_counts_);
  added_.insert(added_.end(), pools.begin(), pools.end());
  return !pools.empty();
}

}  // namespace muster
