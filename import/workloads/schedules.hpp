#pragma once

#include <optional>
#include <string>

#include "import/workloads/framework.hpp"

// Objects that create a job at set times, such as a CronJob.
namespace muster {

// The time that a scenario covers.
struct ScenarioCalendar {
  // The date of time 0.
  Millis epoch = 0;
  bool has_horizon = false;
};

// When a schedule starts its jobs, and what it does about one that still runs.
struct JobSchedule {
  // The interval of "@every", or else 0.
  Millis period = 0;
  // Otherwise the text of a Cron, with its time zone.
  std::string cron;
  // Under Forbid: see Arrivals::starting_deadline.
  std::optional<Millis> starting_deadline;
  // Under Replace: the time after which the next run ends a job.
  std::optional<Millis> timeout;
};

// Throws InputError for a schedule that its controller would refuse.
[[nodiscard]] JobSchedule read_schedule(const Value& spec, Notes& notes);

// The job object that `schedule` would create.
[[nodiscard]] Value job_of_schedule(const Value& schedule, const ScheduleKind& kind);

// Gives `workload` the arrivals of `schedule`, unless it has its own.
void follow_schedule(const Value& schedule, const ScheduleKind& kind,
                     const ScenarioCalendar& calendar, Workload& workload, Notes& notes);

// Checks the schedule's own keys, and leaves its job's to that job's reader.
void find_misspelt_schedule_keys(const Value& schedule, Notes& notes);

}  // namespace muster
