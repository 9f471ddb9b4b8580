#include "report/recording/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "base/overloaded.hpp"

namespace muster::page {
namespace {

double largest_share(const Amounts& part, const Amounts& whole) {
  return std::min(1.0, (part.cast<double>() / whole.cast<double>().max(1)).maxCoeff());
}

}  // namespace

void Timeline::Pool::coarsen(Millis now) {
  std::vector<Band> pairs((bands.size() + 1) / 2);
  for (std::size_t i = 0; i < bands.size(); ++i) {
    pairs[i / 2].nodes.absorb(std::move(bands[i].nodes), now);
    pairs[i / 2].fullness.absorb(std::move(bands[i].fullness), now);
  }
  bands = std::move(pairs);
  lanes_in_band *= 2;
}

Timeline::Timeline(const CompiledScenario& compiled)
    : compiled_(&compiled), pools_(compiled.pool_names().size()) {}

void Timeline::observe(Millis now, const Event& event) {
  using namespace event;
  std::visit(Overloaded{[&](const NodeReady& ready) { add_node(ready.node, now); },
                        [&](const NodeFailed& failed) {
                          failures_.add({nodes_[failed.node.slot].place, now});
                        },
                        [&](const NodeLost& lost) { remove_node(lost, now); },
                        [&](const PodBound& bound) { take_room(bound.node, bound.pod, 1, now); },
                        [&](const PodLost& lost) {
                          if (lost.cause == PodEnding::kPreempted) mark_preemption(lost.node, now);
                        },
                        [&](const PodReleased& released) {
                          take_room(released.node, released.pod, -1, now);
                          add_placement(released, now);
                        },
                        [](const auto&) {}},
             event);
}

Timeline::Band& Timeline::band_at(Place place) {
  Pool& pool = pools_[place.pool];
  return pool.bands[place.lane / pool.lanes_in_band];
}

void Timeline::add_node(const Machine& machine, Millis now) {
  Pool& pool = pools_[machine.plan->name];
  if (pool.free_lanes.empty()) {
    if (pool.lanes == kMostBands * pool.lanes_in_band) pool.coarsen(now);
    pool.bands.resize(pool.lanes / pool.lanes_in_band + 1);
    pool.free_lanes.insert(pool.lanes++);
  }
  const Place place{machine.plan->name, pool.free_lanes.extract(pool.free_lanes.begin()).value()};
  if (machine.slot >= nodes_.size()) nodes_.resize(machine.slot + 1);
  nodes_[machine.slot] = {place, detail_ ? detail_->node_intervals.size() : 0,
                          Amounts::Zero(compiled_->resources().size())};
  band_at(place).nodes.change(1, now);
  if (detail_) detail_->node_intervals.push_back({machine.name(), place, now});
  limit_detail();
}

void Timeline::remove_node(const event::NodeLost& lost, Millis now) {
  if (!lost.was_ready) return;
  const Node& node = nodes_[lost.node.slot];
  band_at(node.place).nodes.change(-1, now);
  pools_[node.place.pool].free_lanes.insert(node.place.lane);
  if (lost.interrupted) interruptions_.add({node.place, now});
  if (detail_) detail_->node_intervals[node.node_interval].to = now;
}

void Timeline::take_room(const Machine& machine, const Pod& pod, int sign, Millis now) {
  Node& node = nodes_[machine.slot];
  node.taken += sign * compiled_->catalog()[pod.cls].request;
  // Whole numbers, so that the band's sum does not drift.
  const double fullness = std::ceil(100 * largest_share(node.taken, machine.plan->allocatable));
  band_at(node.place).fullness.change(fullness - node.fullness, now);
  node.fullness = fullness;
}

void Timeline::add_placement(const event::PodReleased& released, Millis now) {
  ++placements_;
  if (!detail_) return;
  const Job& job = released.job;
  detail_->placements.push_back({job.name_of(released.pod), job.plan->workload, job.arrival,
                                 nodes_[released.node.slot].node_interval,
                                 std::max<Millis>(0, released.pod.bound_at), now,
                                 largest_share(compiled_->catalog()[released.pod.cls].request,
                                               released.node.plan->allocatable),
                                 released.ending});
  limit_detail();
}

// Victims that leave a node together share a mark.
void Timeline::mark_preemption(const Machine& machine, Millis now) {
  Node& node = nodes_[machine.slot];
  if (std::exchange(node.preempted_at, now) != now) preemptions_.add({node.place, now});
}

void Timeline::limit_detail() {
  if (detail_ && detail_->node_intervals.size() + detail_->placements.size() > kMostPlacements)
    detail_.reset();
}

}  // namespace muster::page
