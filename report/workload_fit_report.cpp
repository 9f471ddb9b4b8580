#include <fmt/chrono.h>

#include "models/text.hpp"
#include "models/workloads/trace.hpp"
#include "report/config/pod_json.hpp"
#include "report/draft_json.hpp"
#include "report/draft_report.hpp"
#include "report/fit_report.hpp"
#include "report/fit_statistics.hpp"

namespace muster {
namespace {

Draft draft_of_json(const Json& json) {
  if (!json.is_structured())
    return json.is_string() ? Draft::text(json.get<std::string>()) : Draft::word(json.dump());
  Draft draft = json.is_array() ? Draft::list() : Draft();
  for (const auto& entry : json.items()) draft.add(entry.key(), draft_of_json(entry.value()));
  return draft;
}

Draft gang_like(const JobForm& form) {
  Draft roles = Draft::list();
  std::map<std::string, int> uses;
  for (const Role& role : form.roles) {
    const int use = ++uses[role.name];
    Draft& entry = roles.add(
        "", Draft::map("name",
                       Draft::text(use == 1 ? role.name : fmt::format("{}-{}", role.name, use))));
    entry.add("replicas", Draft::number(role.replicas));
    entry.add("requests", Draft::of(requests_of(role.pod)));
    const Json spec = pod_spec_json(role.pod);
    for (const char* key : {"schedulerName", "nodeSelector", "tolerations", "affinity"}) {
      if (spec.contains(key)) entry.add(key, draft_of_json(spec[key]));
    }
  }
  return Draft::map("roles", std::move(roles));
}

Draft arrivals_of(const WorkloadFit::Stream& stream, const Cycles& cycles) {
  Draft arrivals = Draft::map("poisson", Draft::rate(stream.per_hour));
  for (const auto& [name, weights] :
       {std::pair("daily", cycles.daily), {"weekly", cycles.weekly}}) {
    Draft list = Draft::list();
    list.anchor = name;
    for (const double weight : weights) list.items.push_back(Draft::number(weight, 3));
    arrivals.add_unless_empty(name, std::move(list));
  }
  for (const auto& [size, weight] : stream.bursts)
    arrivals.at("bursts").add(std::to_string(size), Draft::number(weight));
  return arrivals;
}

std::string priority_class_of(const JobForm& form) {
  const std::string& own = form.group.priority_class_name;
  return own.empty() ? form.roles.front().pod.priority_class_name : own;
}

Draft scenario_of_fit(const WorkloadFit& fit) {
  Draft scenario = Draft::map("apiVersion", Draft::word(std::string(kApiVersion)));
  scenario.remark =
      "Fitted to " + fit.subject + ". Add nodePools, or give it to run beside a dump of nodes.";
  for (const std::string& each : fit.notes.assumptions()) scenario.remark += "\n" + each;
  scenario.add("kind", "Scenario");
  if (fit.date)
    scenario.add("startDate",
                 Draft::text(fmt::format("{:%FT%TZ}", fmt::gmtime(*fit.date / kSecond))));
  scenario.add("horizon", format_duration(fit.span));
  Draft& workloads = scenario.add("workloads", Draft::list());
  for (const WorkloadFit::Stream& stream : fit.streams) {
    Draft& entry = workloads.add("", Draft::map("name", Draft::text(stream.name)));
    entry.remark = counted(stream.jobs, "job") + ".";
    if (stream.source->name_space != "default")
      entry.add("namespace", Draft::text(stream.source->name_space));
    entry.add_unless_empty("queue", Draft::text(stream.source->policy.queue.value_or("")));
    entry.add_unless_empty("priorityClassName", Draft::text(priority_class_of(*stream.form)));
    entry.add("gang", gang_like(*stream.form));
    entry.add("arrivals", arrivals_of(stream, fit.cycles));
    entry.add("runtime", Draft::of(stream.runtime));
  }
  return scenario;
}

// The Scenario, and the classes and queues that it names.
std::vector<Draft> documents_of(const WorkloadFit& fit) {
  std::vector<Draft> documents = {scenario_of_fit(fit)};
  std::set<std::string> classes = {""};
  std::set<std::string> queues = {std::string(kDefaultQueue)};
  for (const WorkloadFit::Stream& stream : fit.streams) {
    if (const std::string name = priority_class_of(*stream.form); classes.insert(name).second) {
      Draft& object =
          documents.emplace_back(Draft::object("scheduling.k8s.io/v1", "PriorityClass", name));
      object.add("value", Draft::number(priority_of_class(name).value_or(0)));
      if (!priority_of_class(name)) object.guess = "The trace gives only its name.";
    }
    if (const std::string name = stream.source->queue(); queues.insert(name).second) {
      Draft& object =
          documents.emplace_back(Draft::object("scheduling.volcano.sh/v1beta1", "Queue", name));
      object.at("spec").add("weight", "1");
      object.guess = "The trace gives only its name.";
    }
  }
  return documents;
}

}  // namespace

std::string fit_text(const WorkloadFit& fit) {
  return drafts_yaml(documents_of(fit)) + "\n" + statistics_text(fit.statistics);
}

std::string fit_json(const WorkloadFit& fit) {
  const std::vector<Draft> documents = documents_of(fit);
  Json result = result_of_kind("WorkloadFit");
  result["subject"] = fit.subject;
  result["scenario"] = draft_json(documents.front());
  result["objects"] = draft_json(Draft::list({documents.begin() + 1, documents.end()}));
  result["statistics"] = statistics_json(fit.statistics);
  result["warnings"] = fit.notes.warnings();
  result["assumptions"] = fit.notes.assumptions();
  return dump(result) + "\n";
}

}  // namespace muster
