#pragma once

#include <span>

#include "import/objects/dump.hpp"
#include "import/workloads/kinds.hpp"

// Objects that describe a whole workflow, or templates for one.
namespace muster {

// The tasks of the workflow, with the settings of `base`. Requires: find_workflow_kind knows it.
[[nodiscard]] Workloads read_workflow_object(const Value& object, Workload base,
                                             WorkloadContext& context);

// Adds the tasks of each of `workflows`, unless it has ended or its pods are already in `dump`.
// `objects` are all the inputs, and `epoch` is the date of time 0.
void add_workflow_objects(std::span<const Value* const> workflows, std::span<const Value> objects,
                          const Dump& dump, Millis epoch, const ReadObserver& on_read,
                          Scenario& scenario);

}  // namespace muster
