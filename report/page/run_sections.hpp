#pragma once

#include "planner/summary.hpp"
#include "report/page/document.hpp"
#include "report/recording/run_record.hpp"

// The sections of the report of `run`. A section with nothing to say has no blocks.
namespace muster::page {

// These sections cover all the runs.
[[nodiscard]] Section money_section(const Summary& summary);
[[nodiscard]] Section waits_section(const Summary& summary, const RunRecord* record);
[[nodiscard]] Section reasons_section(const Summary& summary);
[[nodiscard]] Section time_spent_section(const Summary& summary);
[[nodiscard]] Section fragmentation_section(const Summary& summary);
[[nodiscard]] Section fairness_section(const Summary& summary, const RunRecord* record);

// These sections cover the first run.
[[nodiscard]] Section capacity_section(const Summary& summary, const RunRecord& record);
[[nodiscard]] Section backlog_section(const Summary& summary, const RunRecord& record);
[[nodiscard]] Section preemptions_section(const Summary& summary, const RunRecord& record);
[[nodiscard]] Section timeline_section(const Summary& summary, const RunRecord& record);

// "From the first of the 20 runs. ", or nothing if there was one.
[[nodiscard]] std::string of_first_run(const Summary& summary);
// "CPU", "Memory", "GPUs".
[[nodiscard]] std::string resource_words(const std::string& resource);

}  // namespace muster::page
