#include "scheduler/volcano/session/proportion.hpp"

#include "scheduler/core/state/resources.hpp"

namespace muster::volcano {
namespace {

bool is_empty(const Floats& amounts) {
  for (ResourceId resource = 0; resource < amounts.size(); ++resource) {
    if (resource != kPods && amounts[resource] >= kTolerance) return false;
  }
  return true;
}

}  // namespace

void divide_by_weight(const Floats& total, std::span<Claim* const> claims) {
  double weights = 0;
  for (Claim* claim : claims) {
    claim->deserved.setZero(total.size());
    claim->satisfied = false;
    weights += claim->weight;
  }
  Floats remaining = total;
  Floats handed_out;
  Floats before;
  while (weights > 0) {
    const double round_weights = weights;
    handed_out.setZero(total.size());
    for (Claim* claim : claims) {
      if (claim->satisfied) continue;
      before = claim->deserved;
      claim->deserved = (before + remaining * (claim->weight / round_weights))
                            .min(claim->limit)
                            .min(claim->request)
                            .max(claim->guarantee);
      handed_out += claim->deserved - before;
      claim->satisfied = (claim->request - claim->deserved < kTolerance).all() ||
                         (claim->deserved == before).all();
      if (claim->satisfied) weights -= claim->weight;
    }
    before = remaining;
    remaining = (remaining - handed_out).max(0);
    if (is_empty(remaining) || (remaining == before).all()) return;
  }
}

}  // namespace muster::volcano
