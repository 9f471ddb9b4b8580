#include "scheduler/volcano/config.hpp"

#include <algorithm>

namespace muster::volcano {

VolcanoConfig::Tiers VolcanoConfig::chart_tiers() {
  using enum Plugin;
  const Votes no_victims(1U << static_cast<unsigned>(Vote::kPreemptable));
  return {
      {{kPriority}, {kGang, no_victims}, {kConformance}},
      {{kOvercommit}, {kDrf, no_victims}, {kPredicates}, {kProportion}, {kNodeOrder}, {kBinpack}}};
}

bool VolcanoConfig::runs(Action action) const {
  return std::ranges::find(actions, action) != actions.end();
}

bool VolcanoConfig::votes(Plugin plugin, Vote vote) const {
  return std::ranges::any_of(voters(vote), [&](const std::vector<Plugin>& tier) {
    return std::ranges::find(tier, plugin) != tier.end();
  });
}

std::vector<std::vector<VolcanoConfig::Plugin>> VolcanoConfig::voters(Vote vote) const {
  std::vector<std::vector<Plugin>> plugins(tiers.size());
  for (std::size_t tier = 0; tier < tiers.size(); ++tier) {
    for (const PluginOption& option : tiers[tier]) {
      if (option.votes(vote)) plugins[tier].push_back(option.plugin);
    }
  }
  return plugins;
}

const Queue* find_queue(const SchedulerSettings& settings, std::string_view name) {
  const std::vector<Queue>& queues = queues_in(settings);
  const auto found = std::ranges::find(queues, name, &Queue::name);
  return found == queues.end() ? nullptr : &*found;
}

Queue& edit_queue(SchedulerSettings& settings, const std::string& name) {
  std::vector<Queue>& queues = settings.plugins.edit<QueueList>().items;
  const auto found = std::ranges::find(queues, name, &Queue::name);
  return found != queues.end() ? *found : queues.emplace_back(Queue{name});
}

}  // namespace muster::volcano
