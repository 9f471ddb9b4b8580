#include "scheduler/core/registry.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.hpp"
#include "models/kube/names.hpp"
#include "scheduler/coscheduling/coscheduling_scheduler.hpp"
#include "scheduler/fifo/fifo_scheduler.hpp"
#include "scheduler/fifo/group_binding.hpp"
#include "scheduler/kube/kube_scheduler.hpp"
#include "scheduler/kube_gang/kube_gang_scheduler.hpp"
#include "scheduler/kueue/admission/kueue_scheduler.hpp"
#include "scheduler/kueue/group_binding.hpp"
#include "scheduler/volcano/group_binding.hpp"
#include "scheduler/volcano/volcano_scheduler.hpp"
#include "scheduler/yunikorn/allocation/yunikorn_scheduler.hpp"
#include "scheduler/yunikorn/group_binding.hpp"

namespace muster {
namespace {

template <typename Kind>
std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) {
  return std::make_unique<Kind>(cluster, id);
}

std::string_view kube_assumption(const SchedulerSettings& settings) {
  return settings.profiles_given ? "" : "kube-scheduler has its default profile.";
}

std::string_view volcano_assumption(const SchedulerSettings& settings) {
  return settings.volcano_given ? ""
                                : "Volcano has its Helm chart's configuration, which never evicts.";
}

// Within one instant, schedulers take their turns in this order.
constexpr auto kKinds = std::to_array<SchedulerKind>({
    {.name = "kube",
     .make = make<kube::KubeScheduler>,
     .nominates = true,
     .assumption = kube_assumption},
    {.name = kVolcano,
     .make = make<volcano::VolcanoScheduler>,
     .bind_group = volcano::bind_group,
     .period = volcano::kPeriod,
     .hides_members_that_fit = true,
     .assumption = volcano_assumption},
    {.name = "fifo", .make = make<fifo::FifoScheduler>, .bind_group = fifo::bind_group},
    {.name = kKueue,
     .make = make<kueue::KueueScheduler>,
     .bind_group = kueue::bind_group,
     .places_pods = false,
     .takes_dumps = true,
     .unmarked_pods = kueue::unmarked_pods,
     .assumption = kueue::assumption},
    {.name = kYuniKorn,
     .make = make<yunikorn::YuniKornScheduler>,
     .bind_group = yunikorn::bind_group,
     .takes_dumps = true,
     .unmarked_pods = yunikorn::unmarked_pods,
     .assumption = yunikorn::assumption},
    {.name = kCoscheduling,
     .make = make<coscheduling::CoschedulingScheduler>,
     .bind_group = coscheduling::bind_group,
     .nominates = true,
     .takes_dumps = true,
     .assumption = coscheduling::assumption},
    {.name = kKubeGang,
     .make = make<kube_gang::KubeGangScheduler>,
     .bind_group = kube_gang::bind_group,
     .nominates = true,
     .takes_dumps = true,
     .unmarked_pods = kube_gang::unmarked_pods,
     .assumption = kube_gang::assumption},
});

std::string_view kind_named(const std::string& name, const SchedulerSettings& settings) {
  if (settings.coscheduling.profiles.contains(name)) return kCoscheduling;
  if (std::ranges::count(settings.profiles, name, &KubeProfile::name) > 0) return "kube";
  // The second is the Spark operator's word for it.
  return name == kPluginsSchedulerName || name == "kube-scheduler" ? kCoscheduling
                                                                   : std::string_view(name);
}

}  // namespace

std::optional<SchedulerId> scheduler_named(const std::string& name,
                                           const SchedulerSettings& settings) {
  const auto* const kind =
      std::ranges::find(kKinds, kind_named(name, settings), &SchedulerKind::name);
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

std::vector<std::size_t> nominators_first(std::span<const SchedulerId> schedulers) {
  std::vector<std::size_t> order(schedulers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(
      order, [&](std::size_t index) { return scheduler_kind(schedulers[index]).nominates; });
  return order;
}

std::unique_ptr<Scheduler> make_scheduler(Cluster& cluster, SchedulerId id) {
  return scheduler_kind(id).make(cluster, id);
}

}  // namespace muster
