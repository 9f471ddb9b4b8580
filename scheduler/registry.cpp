#include "scheduler/registry.hpp"

#include <algorithm>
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

std::optional<SchedulerId> scheduler_named(const std::string& name,
                                           const SchedulerSettings& settings) {
  const bool is_profile = std::ranges::count(settings.profiles, name, &KubeProfile::name) > 0;
  const auto* const kind =
      std::ranges::find(kKinds, is_profile ? "kube" : name, &SchedulerKind::name);
  return kind == kKinds.end() ? std::nullopt
                              : std::optional(static_cast<SchedulerId>(kind - kKinds.begin()));
}

SchedulerId find_scheduler(const SchedulerChoice& choice, const SchedulerSettings& settings) {
  if (const auto id = scheduler_named(choice.name, settings)) return *id;
  std::vector<std::string> known;
  known.reserve(kKinds.size());
  for (const SchedulerKind& kind : kKinds) known.emplace_back(kind.name);
  throw InputError(choice.origin, "the scheduler " + in_quotes(choice.name) + " is not modelled",
                   "use one of " + joined(known, ", ") + ", or add its KubeSchedulerConfiguration");
}

const SchedulerKind& scheduler_kind(SchedulerId id) { return kKinds.at(index_of(id)); }

std::unique_ptr<Scheduler> make_scheduler(Cluster& cluster, SchedulerId id) {
  return scheduler_kind(id).make(cluster, id);
}

}  // namespace muster
