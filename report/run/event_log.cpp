#include "report/run/event_log.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "report/run/run_json.hpp"
#include "report/text/escaping.hpp"

namespace muster {
namespace {

// One line, written field by field: a tree for each of millions of events would be slow.
class JsonLine {
 public:
  JsonLine(Millis now, const CompiledScenario& compiled)
      : compiled_(&compiled), text_(fmt::format(R"({{"time":{})", to_seconds(now))) {}

  [[nodiscard]] std::string finish() const { return text_ + "}\n"; }

  void operator()(const event::JobSubmitted& e) {
    about("jobSubmitted", e.job).text("workload", e.job.plan->workload->name);
  }
  void operator()(const event::AttemptBegan& e) {
    about("attemptBegan", e.job).plain("attempt", e.job.attempts);
  }
  void operator()(const event::GroupAdmitted& e) { about("groupAdmitted", e.job); }
  void operator()(const event::JobStarted& e) {
    about("attemptStarted", e.job).plain("attempt", e.job.attempts);
  }
  void operator()(const event::AttemptFailed& e) {
    about("attemptFailed", e.job).plain("attempt", e.job.attempts).text("cause", e.cause);
  }
  void operator()(const event::JobRequeued& e) {
    about("jobRequeued", e.job).text("cause", name_of(e.cause));
    if (e.preemptor != nullptr) text("preemptorJob", e.preemptor->name());
  }
  void operator()(const event::JobEnded& e) {
    about("jobEnded", e.job).text("result", name_of(e.job.result)).plain("late", e.late);
  }
  void operator()(const event::WorkflowEnded& e) {
    const std::vector<Workload>& workloads = compiled_->scenario().workloads;
    std::vector<std::string> path;
    path.reserve(e.critical_path.size());
    for (const std::size_t each : e.critical_path)
      path.push_back(for_json(workloads[each].task->name));
    text("event", "workflowEnded").text("workflow", workloads[e.first_task].task->workflow);
    plain("run", e.number).plain("succeeded", !path.empty());
    plain("criticalPath", "[" + joined(path, ",") + "]");
  }
  void operator()(const event::PodBound& e) { about("podBound", e.job, e.pod, e.node); }
  void operator()(const event::PodLost& e) {
    about("podLost", e.job, e.pod, e.node).text("cause", name_of(e.cause));
    if (e.preemptor != nullptr) text("preemptor", e.preemptor_job->name_of(*e.preemptor));
    if (e.preemptor_job != nullptr) text("preemptorJob", e.preemptor_job->name());
    plain("workLost", to_seconds(e.work_lost));
  }
  void operator()(const event::PodReleased& e) {
    about("podReleased", e.job, e.pod, e.node).text("ending", name_of(e.ending));
  }
  void operator()(const event::NodeLaunched& e) {
    about("nodeLaunched", e.node).offering(*e.node.plan);
  }
  void operator()(const event::LaunchRefused& e) {
    text("event", "launchRefused").text("pool", e.pool.pool->name).offering(e.pool);
  }
  void operator()(const event::NodeReady& e) {
    about(e.repaired ? "nodeRepaired" : "nodeReady", e.node);
  }
  void operator()(const event::NodeNoticed& e) { about("nodeNoticed", e.node); }
  void operator()(const event::NodeFailed& e) {
    about("nodeFailed", e.node);
    if (!e.domain.empty()) text("domain", e.domain);
  }
  void operator()(const event::NodeLost& e) {
    if (e.failed) {
      about("failureDetected", e.node).text("action", e.under_repair ? "repair" : "replace");
    } else {
      about(e.interrupted ? "nodeLost" : "nodeRemoved", e.node);
    }
  }
  void operator()(const event::DeadlockFound& e) {
    text("event", "deadlockFound").plain("jobs", deadlock_members_json(e.deadlock, *compiled_));
  }

 private:
  template <typename Json>
  JsonLine& plain(std::string_view key, const Json& json) {
    fmt::format_to(std::back_inserter(text_), R"(,"{}":{})", key, json);
    return *this;
  }
  JsonLine& text(std::string_view key, std::string_view value) {
    return plain(key, for_json(value));
  }

  JsonLine& about(std::string_view name, const Job& job) {
    return text("event", name).text("job", job.name());
  }
  JsonLine& about(std::string_view name, const Job& job, const Pod& pod, const Machine& node) {
    about(name, job).text("pod", job.name_of(pod)).text("role", job.role_of(pod).role->name);
    return text("node", node.name());
  }
  JsonLine& about(std::string_view name, const Machine& node) {
    return text("event", name).text("node", node.name()).text("pool", node.plan->pool->name);
  }
  void offering(const PoolPlan& plan) {
    for (const auto& [key, label] :
         {std::pair("instanceType", kInstanceTypeLabel), {"zone", kZoneLabel}}) {
      if (const std::string value = plan.pool->label(label); !value.empty()) text(key, value);
    }
    text("capacityType", plan.spot ? "spot" : "on-demand");
  }

  const CompiledScenario* compiled_;
  std::string text_;
};

}  // namespace

void EventLog::observe(Millis now, const Event& event) {
  JsonLine line(now, *compiled_);
  std::visit(line, event);
  *out_ << line.finish();
}

}  // namespace muster
