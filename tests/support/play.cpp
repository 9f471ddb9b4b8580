#include "tests/support/play.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/text.hpp"
#include "import/inputs.hpp"
#include "report/run/event_log.hpp"

namespace muster::test {
double value_at(const Metrics& metrics, const std::string& path) {
  for (const Metric& metric : metrics) {
    if (format_path(metric.path) == path) return metric.value.value_or(NAN);
  }
  throw std::out_of_range("no metric " + path);
}

Scenario scenario_of(const std::string& body, const Texts& overrides) {
  const std::size_t end = std::min(body.find("\n---"), body.size());
  const std::string text =
      body.substr(0, end) + "\napiVersion: muster/v1\nkind: Scenario" + body.substr(end);
  std::vector<Override> parsed;
  for (const std::string& each : overrides) parsed.push_back(Override::parse(each));
  return Inputs::parse(text, "s.yaml").scenario(parsed);
}

Play::Play(const std::string& body, const Texts& overrides, RunOptions options)
    : compiled_(scenario_of(body, overrides)) {
  std::ostringstream text;
  EventLog log(text, compiled_);
  options.observers.push_back(&log);
  outcome_ = simulate(compiled_, options);
  log_ = text.str();
}

double Play::operator[](const std::string& metric) const {
  return value_at(outcome_.metrics, metric);
}

std::size_t Play::index_of(const std::string& workload) const {
  const auto& workloads = compiled_.scenario().workloads;
  return std::ranges::find(workloads, workload, &Workload::name) - workloads.begin();
}

double Play::of(const std::string& workload, const std::string& metric) const {
  return value_at(outcome_.workloads.at(index_of(workload)), metric);
}

Texts Play::events(const std::string& kind, const Texts& fields) const {
  Texts found;
  for (const std::string_view line : split(log_, '\n')) {
    if (line.find(R"("event":")" + kind + '"') == std::string_view::npos) continue;
    const auto event = nlohmann::json::parse(line);
    Texts values;
    for (const std::string& field : fields) {
      const auto& value = event.at(field);
      values.push_back(value.is_string() ? value.get<std::string>() : value.dump());
    }
    found.push_back(joined(values, " "));
  }
  return found;
}

std::string Play::main_reason(const std::string& workload) const {
  const WaitingTimes& times = outcome_.waiting.at(index_of(workload));
  if (times.empty()) return "it never waited";
  const auto longest = std::ranges::max_element(times, {}, &WaitingTimes::value_type::second);
  return describe(longest->first, compiled_.resources());
}

std::string gang(int replicas, const std::string& requests, const std::string& more) {
  return fmt::format("gang: {{roles: [{{name: w, replicas: {}, requests: {{{}}}, {}}}]}}", replicas,
                     requests, more);
}

std::string priority_classes() {
  std::string text;
  for (const auto& [name, rest] : {std::pair("low", "10"),
                                   {"mid", "100"},
                                   {"high", "1000"},
                                   {"polite", "1000, preemptionPolicy: Never"}}) {
    text += fmt::format("\n---\n{{kind: PriorityClass, metadata: {{name: {}}}, value: {}}}", name,
                        rest);
  }
  return text;
}

std::string volcano_conf(const std::string& actions, const std::vector<Texts>& tiers) {
  std::string text =
      "\n---\nkind: ConfigMap\nmetadata: {name: conf}\ndata:\n  volcano-scheduler.conf: |\n    "
      "actions: " +
      actions + "\n    tiers:";
  for (const Texts& tier : tiers)
    text += fmt::format("\n    - plugins: [{{name: {}}}]", fmt::join(tier, "}, {name: "));
  return text;
}

std::string queue(const std::string& name, const std::string& spec) {
  return fmt::format("\n---\n{{kind: Queue, metadata: {{name: {}}}, spec: {{{}}}}}", name, spec);
}

}  // namespace muster::test
