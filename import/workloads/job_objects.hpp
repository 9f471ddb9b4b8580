#pragma once

#include <set>
#include <span>

#include "document/files.hpp"
#include "import/objects/dump.hpp"
#include "import/objects/object.hpp"
#include "import/workloads/operators.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// Whether a framework reads objects of that kind as jobs.
[[nodiscard]] bool is_job_object(const ObjectName& name);
// Whether they are job objects, schedules that create such objects, or workflows.
[[nodiscard]] bool describes_jobs(const ObjectName& name);
// The kinds of all those.
[[nodiscard]] std::vector<std::string> job_object_kinds();

// Whether it is a manifest of such a kind that `check` judges, whatever else has its name.
[[nodiscard]] bool is_under_review(const Value& object, ReadFor purpose);
// For a kind outside the core API group. Throws InputError if its apiVersion names no group.
void require_api_group(const Value& object);

// In place of a rule, it marks the Misconfiguration of a suspended job that names no queue to an
// admitter. That is a fault only if the cluster has an admitter, which `check` decides.
inline constexpr std::string_view kSuspendedWithoutQueue = "suspended";

// The object's name, or else its generateName.
[[nodiscard]] std::string job_name_of(const Value& object);

// Gives the workloads of objects names that no other has.
class WorkloadNames {
 public:
  explicit WorkloadNames(const Scenario& scenario);
  [[nodiscard]] std::string take(std::string name, const ObjectName& object);

 private:
  std::set<std::string> taken_;
};

// Makes a workload of each object, unless the job has ended or its pods are already in `dump`. One
// of a kind that is not read is left out. `epoch` is the date of time 0.
void add_job_objects(std::span<const Value* const> objects, const Dump& dump,
                     const Operators& operators, Millis epoch, const ReadObserver& on_read,
                     Scenario& scenario);

// The files that a Scenario's `manifest` entries name, each with where it is named. They are inputs
// like any other, so that their Queues count and paths reach into them.
[[nodiscard]] std::vector<std::pair<std::string, Origin>> manifests_named_in(const Value& document);

}  // namespace muster
