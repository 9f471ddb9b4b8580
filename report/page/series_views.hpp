#pragma once

#include <string>

#include "planner/summary.hpp"
#include "report/page/document.hpp"
#include "report/recording/run_record.hpp"
#include "report/text/json.hpp"

// The parts of a chart over the time of one run.
namespace muster::page {

[[nodiscard]] Json series_view(const RunRecord& record, Json axis);
[[nodiscard]] Json line_of(const std::string& label, const StepSeries& series, Millis end,
                           double scale = 1);
[[nodiscard]] Footnote steps_note(const Summary& summary, const RunRecord& record);

// An axis in cores, GiB or devices, and the factor from the scheduler's units to those.
[[nodiscard]] Json resource_axis(ResourceId resource, const std::string& name);
[[nodiscard]] double resource_scale(ResourceId resource, const std::string& name);

}  // namespace muster::page
