#include "report/run_json.hpp"

#include "planner/objectives.hpp"
#include "report/json.hpp"

namespace muster {
namespace {

Json tree_of(const Estimates& estimates, std::optional<double> (Sample::*figure)() const) {
  Json tree = Json::object();
  for (const Estimate& estimate : estimates) {
    Json* leaf = &tree;
    for (const std::string& name : estimate.path) leaf = &(*leaf)[name];
    *leaf = to_json((estimate.sample.*figure)());
  }
  return tree;
}

Json refusal_json(Refusal why, const ResourceTable& resources) {
  Json json = {{"reason", code_of(why.reason)},
               {"resource", nullptr},
               {"message", describe(why, resources)}};
  if (why.resource != kNoResource) json["resource"] = resources.name(why.resource);
  return json;
}

Json scope_json(const Summary& summary, std::optional<std::size_t> workload) {
  Json waiting = Json::array();
  for (const WaitingCause& cause : summary.waiting(workload)) {
    Json entry = refusal_json(cause.why, summary.blueprint().resources());
    entry["seconds"] = to_json(cause.seconds);
    entry["share"] = to_json(cause.share);
    waiting.push_back(std::move(entry));
  }
  return {{"metrics", tree_of(summary.estimates(workload), &Sample::mean)},
          {"ci95", tree_of(summary.estimates(workload), &Sample::ci95)},
          {"waiting", std::move(waiting)}};
}

Json objectives_json(const Summary& summary) {
  const std::vector<Workload>& workloads = summary.blueprint().scenario().workloads;
  Json list = Json::array();
  for (const Verdict& verdict : judge(summary)) {
    const Objective& objective = *verdict.objective;
    list.push_back(
        {{"metric", format_path(verdict.estimate->path)},
         {"workload", verdict.workload ? Json(workloads[*verdict.workload].name) : Json()},
         {objective.at_most ? "atMost" : "atLeast", to_json(objective.bound)},
         {"value", to_json(verdict.estimate->sample.mean())},
         {"ci95", to_json(verdict.estimate->sample.ci95())},
         {"met", verdict.met}});
  }
  return list;
}

Json pods_json(const std::vector<Deadlock::Pods>& list) {
  Json json = Json::array();
  for (const Deadlock::Pods& pods : list) {
    Json entry = {{"role", pods.role}, {"pods", pods.count}, {"requests", to_json(pods.requests)}};
    if (!pods.nodes.empty()) entry["nodes"] = pods.nodes;
    json.push_back(std::move(entry));
  }
  return json;
}

Json members_json(const Deadlock& deadlock, const Blueprint& blueprint) {
  Json members = Json::array();
  for (const Deadlock::Member& member : deadlock.members) {
    Json entry = {{"job", member.job},
                  {"workload", blueprint.scenario().workloads[member.workload].name},
                  {"holds", pods_json(member.holds)},
                  {"waitsFor", pods_json(member.waits_for)}};
    entry.update(refusal_json(member.why, blueprint.resources()));
    members.push_back(std::move(entry));
  }
  return members;
}

Json deadlocks_json(const Summary& summary) {
  Json list = Json::array();
  for (const Deadlock& deadlock : summary.deadlocks()) {
    list.push_back({{"seed", summary.deadlock_seed()},
                    {"foundAt", to_json(to_seconds(deadlock.time))},
                    {"jobs", members_json(deadlock, summary.blueprint())}});
  }
  return list;
}

}  // namespace

std::string run_json(const Summary& summary) {
  const Scenario& scenario = summary.blueprint().scenario();
  Json result = result_of_kind("RunResult");
  result["name"] = scenario.name;
  result["seed"] = summary.first_seed();
  result["runs"] = summary.runs();
  result.update(scope_json(summary, std::nullopt));
  Json workloads = Json::object();
  for (std::size_t index = 0; index < scenario.workloads.size(); ++index) {
    workloads[scenario.workloads[index].name] = scope_json(summary, index);
  }
  result["workloads"] = std::move(workloads);
  result["objectives"] = objectives_json(summary);
  result["deadlocks"] = deadlocks_json(summary);
  add_notes(result, summary.warnings(), scenario);
  return dump(result) + "\n";
}

std::string deadlock_members_json(const Deadlock& deadlock, const Blueprint& blueprint) {
  return dump(members_json(deadlock, blueprint), kOneLine);
}

}  // namespace muster
