#include "scheduler/core/registry.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include "base/text.hpp"

namespace muster {

SchedulerId id_of(const SchedulerPlugin& plugin) {
  const auto all = scheduler_plugins();
  return static_cast<SchedulerId>(std::ranges::find(all, &plugin) - all.begin());
}

std::optional<SchedulerId> scheduler_named(const std::string& name,
                                           const SchedulerSettings& settings) {
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    if (plugin->is_in_profile(name, settings)) return id_of(*plugin);
  }
  if (std::ranges::count(settings.profiles, name, &KubeProfile::name) > 0) return kKubeScheduler;
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    if (plugin->traits.name == name || std::ranges::count(plugin->traits.aliases, name) > 0)
      return id_of(*plugin);
  }
  return std::nullopt;
}

SchedulerId find_scheduler(const SchedulerChoice& choice, const SchedulerSettings& settings) {
  if (const auto id = scheduler_named(choice.name, settings)) return *id;
  std::vector<std::string> known;
  for (const SchedulerPlugin* plugin : scheduler_plugins()) known.emplace_back(plugin->traits.name);
  throw InputError(choice.origin, "the scheduler " + in_quotes(choice.name) + " is not modelled",
                   "use one of " + joined(known, ", ") + ", or add its KubeSchedulerConfiguration");
}

SchedulerId scheduler_of(const ExistingGroup& group) {
  const auto all = scheduler_plugins();
  const auto name_of = [](const SchedulerPlugin* plugin) { return plugin->traits.name; };
  return static_cast<SchedulerId>(std::ranges::find(all, group.scheduler, name_of) - all.begin());
}

bool is_placeholder(const PodTemplate& pod) {
  return std::ranges::any_of(scheduler_plugins(), [&](const SchedulerPlugin* plugin) {
    const std::string_view key = plugin->traits.placeholder_key;
    return !key.empty() && pod.annotation_or_label(key) == "true";
  });
}

std::string kube_group_named_by(const PodTemplate& pod) {
  // Kubernetes' own field is the last in the table, and outranks a plugin's label.
  for (const SchedulerPlugin* plugin : scheduler_plugins() | std::views::reverse) {
    if (!plugin->traits.is_kube_scheduler) continue;
    if (std::string name = plugin->group_named_by(pod); !name.empty()) return name;
  }
  return "";
}

std::vector<std::size_t> nominators_first(std::span<const SchedulerId> schedulers) {
  std::vector<std::size_t> order(schedulers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(
      order, [&](std::size_t index) { return traits_of(schedulers[index]).is_kube_scheduler; });
  return order;
}

std::unique_ptr<Scheduler> make_scheduler(Cluster& cluster, SchedulerId id) {
  return scheduler_plugin(id).make(cluster, id);
}

}  // namespace muster
