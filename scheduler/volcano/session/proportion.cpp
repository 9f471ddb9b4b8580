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

void divide_by_weight(const Floats& total, std::span<QueueAttr* const> attrs) {
  double weights = 0;
  for (QueueAttr* attr : attrs) {
    attr->deserved.setZero(total.size());
    attr->satisfied = false;
    weights += attr->weight;
  }
  Floats remaining = total;
  Floats handed_out;
  Floats before;
  while (weights > 0) {
    const double round_weights = weights;
    handed_out.setZero(total.size());
    for (QueueAttr* attr : attrs) {
      if (attr->satisfied) continue;
      before = attr->deserved;
      attr->deserved = (before + remaining * (attr->weight / round_weights))
                           .min(attr->limit)
                           .min(attr->request)
                           .max(attr->guarantee);
      handed_out += attr->deserved - before;
      attr->satisfied =
          (attr->request - attr->deserved < kTolerance).all() || (attr->deserved == before).all();
      if (attr->satisfied) weights -= attr->weight;
    }
    before = remaining;
    remaining = (remaining - handed_out).max(0);
    if (is_empty(remaining) || (remaining == before).all()) return;
  }
}

}  // namespace muster::volcano
