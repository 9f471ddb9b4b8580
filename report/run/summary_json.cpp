#include "report/run/summary_json.hpp"

#include "planner/objectives.hpp"

namespace muster {
namespace {

Json causes_json(const std::vector<WaitingCause>& causes, const Summary& summary) {
  Json list = Json::array();
  for (const WaitingCause& cause : causes) {
    Json entry = refusal_json(cause.why, summary.compiled().resources());
    entry["seconds"] = to_json(cause.seconds);
    entry["share"] = to_json(cause.share);
    if (cause.pods_lacking > 0) entry["podsLacking"] = to_json(cause.pods_lacking);
    list.push_back(std::move(entry));
  }
  return list;
}

Json scope_json(const Summary& summary, std::optional<std::size_t> workload) {
  return {{"metrics", tree_of(summary.estimates(workload), &SampleStatistics::mean)},
          {"ci95", tree_of(summary.estimates(workload), &SampleStatistics::ci95)},
          {"waiting", causes_json(summary.waiting(workload), summary)},
          {"belowFullSize", causes_json(summary.below_full_size(workload), summary)}};
}

Json objectives_json(const Summary& summary) {
  const std::vector<Workload>& workloads = summary.compiled().scenario().workloads;
  Json list = Json::array();
  for (const ObjectiveResult& result : evaluate_objectives(summary)) {
    const Objective& objective = *result.objective;
    list.push_back({{"metric", format_path(result.estimate->path)},
                    {"workload", result.workload ? Json(workloads[*result.workload].name) : Json()},
                    {objective.at_most ? "atMost" : "atLeast", to_json(objective.bound)},
                    {"value", to_json(result.estimate->sample.mean())},
                    {"ci95", to_json(result.estimate->sample.ci95())},
                    {"met", result.met}});
  }
  return list;
}

}  // namespace

Json tree_of(const Estimates& estimates,
             std::optional<double> (SampleStatistics::*figure)() const) {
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

Json summary_json(const Summary& summary) {
  const std::vector<Workload>& workloads = summary.compiled().scenario().workloads;
  Json json = scope_json(summary, std::nullopt);
  json["workloads"] = Json::object();
  json["objectives"] = objectives_json(summary);
  // Names are unique, and a lookup for each would take quadratic time.
  auto& by_name = json["workloads"].get_ref<Json::object_t&>();
  by_name.reserve(workloads.size());
  for (std::size_t index = 0; index < workloads.size(); ++index)
    by_name.emplace_back(workloads[index].name, scope_json(summary, index));
  return json;
}

}  // namespace muster
