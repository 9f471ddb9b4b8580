#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/summary.hpp"
#include "report/text/text_table.hpp"

// Fragmentation, fairness and the jobs by their GPUs, as the terminal and the reports share them.
namespace muster {

// "60% for a full cluster, 40% for room that was free but scattered". Empty if no job waited for
// room or quota.
[[nodiscard]] std::string wait_split_words(const Summary& summary);

// The resources that were stranded and are worth naming: devices, or else CPU, or else memory.
[[nodiscard]] std::vector<std::string> stranded_resources(const Summary& summary);
// "18 hours of nvidia.com/gpu", "4 GiB-hours of memory".
[[nodiscard]] std::string resource_hours_words(const std::string& resource, double hours);

// The resources of which queues have quotas and that they use, the most contested first.
[[nodiscard]] std::vector<ResourceId> rationed_resources(const Summary& summary);
// Positions in fairness_queues() of the queues that have a quota, use or a wait. Those that waited
// longest under their quota come first, and then those that used most.
[[nodiscard]] std::vector<std::size_t> queues_by_wait(const Summary& summary, ResourceId resource);

// Each table has a header, and no rows at all if it has nothing to say. It lists at most `most`.
[[nodiscard]] TextTable wait_split_table(const Summary& summary, std::size_t most);
[[nodiscard]] TextTable gpus_table(const Summary& summary);
[[nodiscard]] TextTable fairness_table(const Summary& summary, std::size_t most);

// The table for a terminal, with its header in capitals up to any bracket.
[[nodiscard]] std::string terminal_text(const TextTable& table);

}  // namespace muster
