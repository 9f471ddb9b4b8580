#include "import/workloads/schedules.hpp"
#include "import/objects/known_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/objects/object.hpp"
#include "import/workloads/fields.hpp"

namespace muster {
namespace {

enum class Concurrency : std::uint8_t { kAllow, kForbid, kReplace };

constexpr auto kConcurrencyPolicies =
    std::to_array<std::pair<std::string_view, Concurrency>>({{"Allow", Concurrency::kAllow},
                                                             {"Forbid", Concurrency::kForbid},
                                                             {"Replace", Concurrency::kReplace}});

// The shortest and the longest time between two firings, in a year that has no change of clocks.
std::pair<Millis, Millis> gaps_between_firings(const Cron& cron) {
  std::pair<Millis, Millis> gaps(kNever, 0);
  const Millis first = cron.next(0);
  for (Millis time = first; time <= first + 366 * kDay;) {
    const Millis gap = cron.next(time + 1) - time;
    gaps = {std::min(gaps.first, gap), std::max(gaps.second, gap)};
    time += gap;
  }
  return gaps;
}

// Under Replace, the next run ends the last.
Millis time_until_replaced(std::string_view fields, const Value& policy, Notes& notes) {
  const auto [shortest, longest] = gaps_between_firings(Cron(fields, policy.origin));
  if (shortest != longest) {
    notes.warn(
        policy.origin,
        fmt::format("under Replace the next run ends the last, {} to {} after it; muster "
                    "always allows {}",
                    format_duration(shortest), format_duration(longest), format_duration(longest)));
  }
  return longest;
}

}  // namespace

JobSchedule read_schedule(const Value& spec, Notes& notes) {
  constexpr std::string_view kEvery = "@every ";
  const Value& given = spec.require("schedule");
  const std::string text(trimmed(as_text(given)));
  const auto [own_zone, fields] = split_cron_zone(text);
  JobSchedule schedule;
  if (fields.starts_with(kEvery)) {
    schedule.period = parse_duration(trimmed(fields.substr(kEvery.size()))).value_or(0);
    if (schedule.period == 0) given.refuse("which has no interval", "write it like @every 1h30m");
  } else {
    const std::string zone = own_zone.empty() ? as_text(spec["timeZone"]) : "";
    const bool is_utc = zone.empty() || zone == "Local" || zone.ends_with("UTC");
    schedule.cron = is_utc ? text : fmt::format("CRON_TZ={} {}", zone, fields);
    static_cast<void>(Cron(schedule.cron, given.origin));
  }
  const Value& policy = spec["concurrencyPolicy"];
  if (as_text(policy).empty()) return schedule;
  const Concurrency concurrency = as_choice(policy, kConcurrencyPolicies);
  if (concurrency == Concurrency::kForbid) {
    schedule.starting_deadline = kNever;
    read_if_given(spec, "startingDeadlineSeconds", schedule.starting_deadline, as_seconds);
  }
  if (concurrency == Concurrency::kReplace) {
    schedule.timeout =
        schedule.period > 0 ? schedule.period : time_until_replaced(fields, policy, notes);
  }
  return schedule;
}

void find_misspelt_schedule_keys(const Value& schedule, Notes& notes) {
  KnownFields spec{
      .scheduling =
          "concurrencyPolicy jobTemplate schedule startingDeadlineSeconds suspend template "
          "timeZone",
      .foreign = {
          {"affinity containers nodeSelector priorityClassName resources schedulerName tolerations",
           "move it to the spec of the job's pods"}}};
  // A CronJob's template is a whole object, and another kind's is only a spec.
  if (schedule["kind"].text == "CronJob")
    spec.parts = {{.keys = "jobTemplate", .others = "metadata spec", .foreign = spec.foreign}};
  find_misspelt_keys(schedule, object_fields(std::move(spec)), notes);
}

Value job_of_schedule(const Value& schedule, const ScheduleKind& kind) {
  const Value job_template = kind.job_template(schedule);
  Value job = schedule.only({"apiVersion", "kind"});
  std::ranges::find(job.items, "kind", &Value::key)->text = kind.job_kind;
  Value metadata{.kind = Value::Kind::kMap, .origin = schedule.origin, .key = "metadata"};
  metadata.items = schedule["metadata"].only({"name", "generateName", "namespace"}).items;
  append_to(metadata.items, job_template["metadata"].only({"labels", "annotations"}).items);
  job.items.push_back(std::move(metadata));
  job.items.push_back(job_template.require("spec"));
  return job;
}

void follow_schedule(const Value& schedule, const ScheduleKind& kind,
                     const ScenarioCalendar& calendar, Workload& workload, Notes& notes) {
  Arrivals& arrivals = workload.arrivals;
  if (arrivals.is_given) return;
  const Value& spec = schedule["spec"];
  const JobSchedule read = read_schedule(spec, notes);
  if (kind.warn_of_traps != nullptr) kind.warn_of_traps(spec, notes);
  if (const auto suspended = suspension_in(spec)) {
    notes.warn(*suspended, in_quotes(workload.name) + " is suspended, so it starts no jobs");
    arrivals = {.pattern = Submissions()};
    return;
  }
  if (!calendar.has_horizon && !arrivals.count) {
    // Nothing says that a schedule in a running cluster is due at time 0.
    const bool is_idle = workload.unlisted && is_from_cluster(schedule);
    if (is_idle) arrivals.pattern = Submissions();
    notes.assume(is_idle ? "The schedules in a dump start no jobs without a horizon (horizon)."
                         : "A schedule starts one job, at once, without a horizon (horizon).");
  } else if (read.period > 0) {
    arrivals.pattern = Periodic{read.period};
  } else {
    arrivals.pattern = CronArrivals{Cron(read.cron, spec.origin), calendar.epoch};
  }
  JobPolicy& policy = workload.policy;
  if (read.timeout) policy.timeout = std::min(policy.timeout.value_or(kNever), *read.timeout);
  arrivals.starting_deadline = read.starting_deadline;
  if (read.starting_deadline && !policy.max_concurrent) policy.max_concurrent = 1;
}

}  // namespace muster
