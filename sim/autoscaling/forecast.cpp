#include "sim/autoscaling/forecast.hpp"

#include "sim/autoscaling/autoscaler.hpp"

namespace muster {
namespace {

// A pod that suits a new node only in the autoscaler's picture would call for more without end.
constexpr int kMostScaleUps = 200;

}  // namespace

Forecast::Forecast(const Autoscaler* autoscaler) : autoscaler_(autoscaler) {
  if (autoscaler != nullptr) census_ = autoscaler->census_at_best();
}

bool Forecast::grow(Cluster& cluster) {
  if (autoscaler_ == nullptr || ++rounds_ > kMostScaleUps) return false;
  const std::vector<std::size_t> pools = autoscaler_->grow(cluster, census_);
  added_.insert(added_.end(), pools.begin(), pools.end());
  return !pools.empty();
}

}  // namespace muster
