#include "scheduler/registry.hpp"

#include <array>

#include "models/text.hpp"
#include "scheduler/fifo/fifo_scheduler.hpp"
#include "scheduler/kube/kube_scheduler.hpp"
#include "scheduler/volcano/volcano_scheduler.hpp"

namespace muster {
namespace {

template <typename Kind>
std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) {
  return std::make_unique<Kind>(cluster, id);
}

// Within one instant, schedulers take their turns in this order.
constexpr auto kKinds = std::to_array<SchedulerKind>({
    {"kube", JobView::kSinglePods, 0, make<kube::KubeScheduler>},
    {"volcano", JobView::kPodGroups, volcano::kPeriod, make<volcano::VolcanoScheduler>},
    {"fifo", JobView::kWholeJobs, 0, make<fifo::FifoScheduler>},
});

}  // namespace

SchedulerId find_scheduler(const SchedulerChoice& choice) {
  const std::string name = choice.name == "default-scheduler" ? "kube" : choice.name;
  std::vector<std::string> known;
  for (const SchedulerKind& kind : kKinds) {
    if (kind.name == name) return static_cast<SchedulerId>(known.size());
    known.emplace_back(kind.name);
  }
  throw InputError(choice.origin, "the scheduler " + in_quotes(name) + " is not modelled",
                   "use one of " + joined(known, ", "));
}

const SchedulerKind& scheduler_kind(SchedulerId id) { return kKinds.at(index_of(id)); }

std::unique_ptr<Scheduler> make_scheduler(Cluster& cluster, SchedulerId id) {
  return scheduler_kind(id).make(cluster, id);
}

}  // namespace muster
