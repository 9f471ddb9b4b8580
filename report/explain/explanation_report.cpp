#include "report/explain/explanation_report.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "report/explain/verdict_text.hpp"
#include "report/text/escaping.hpp"
#include "report/text/json.hpp"
#include "report/text/notes_text.hpp"
#include "report/text/text_table.hpp"

namespace muster {
namespace {

void add_kube_fields(Json& result, const KubeDecision& kube) {
  result["feasible"] = kube.feasible;
  result["best"] = kube.best;
  if (!kube.scores.empty()) {
    result["scores"] = kube.scores;
    result["pluginScores"] = kube.plugin_scores;
  }
  result["message"] = kube.message ? Json(*kube.message) : Json();
  result["preemption"] = nullptr;
  if (kube.preemption)
    result["preemption"] = {{"node", kube.preemption->node}, {"victims", kube.preemption->victims}};
}

std::string gates_text(const Explanation& explanation) {
  if (explanation.gates.empty()) return "";
  TextTable table;
  table.add({"GATE", "RESULT"});
  for (const Gate& gate : explanation.gates) {
    table.add({gate.name, gate.blocks ? "BLOCKS" : "passes",
               gate.details.empty() ? "" : gate.details.front()});
    for (const std::string& detail : gate.details | std::views::drop(1))
      table.add({"", "", detail});
  }
  return table.text();
}

std::string nodes_text(const Explanation& explanation) {
  if (explanation.nodes.empty()) return "";
  TextTable table(2, 3);
  table.add({"ROLE", "POOL", "NODES", "ANSWER"});
  for (const NodesWithAnswer& group : explanation.nodes)
    table.add({group.role, group.pool, show_number(group.nodes), group.answer});
  return table.text();
}

std::string kube_text(const KubeDecision& kube) {
  if (kube.message) return "kube-scheduler: " + for_terminal(*kube.message) + "\n";
  std::string text = "kube-scheduler: best is " + some_of(kube.best);
  if (!kube.scores.empty())
    text += fmt::format(", with a score of {}", kube.scores.at(kube.best.front()));
  return for_terminal(text) + "\n";
}

}  // namespace

std::string explanation_json(const Explanation& explanation, const Scenario& scenario) {
  const Verdict& verdict = explanation.verdict;
  Json result = result_of_kind("Explanation");
  result["subject"] = explanation.subject;
  result["time"] = to_json(to_seconds(explanation.time));
  result["verdict"] = verdict_json(verdict);
  result["verdict"]["nodes"] = verdict.nodes;
  const bool names_victims = verdict.kind != Verdict::Kind::kWhenJobsEnd &&
                             (verdict.kind != Verdict::Kind::kNeverFits || verdict.others.empty());
  result["verdict"][names_victims ? "victims" : "jobs"] = verdict.others;
  result["fix"] = explanation.fix ? Json(*explanation.fix) : Json();
  result["gates"] = Json::array();
  for (const Gate& gate : explanation.gates) {
    result["gates"].push_back(
        {{"gate", gate.name}, {"blocks", gate.blocks}, {"details", gate.details}});
  }
  result["nodes"] = Json::array();
  for (const NodesWithAnswer& group : explanation.nodes) {
    result["nodes"].push_back({{"role", group.role},
                               {"pool", group.pool},
                               {"count", group.nodes},
                               {"answer", group.answer}});
  }
  if (explanation.kube) add_kube_fields(result, *explanation.kube);
  add_notes(result, scenario.notes.warnings(), scenario);
  return dump(result) + "\n";
}

std::string explanation_text(const Explanation& explanation, const Scenario& scenario) {
  std::string verdict;
  for (const auto& [label, text] : findings_of(explanation.verdict))
    verdict += label + ": " + for_terminal(text) + "\n";
  verdict += "Verdict: " + for_terminal(verdict_sentence(explanation.verdict)) + "\n";
  if (explanation.fix)
    verdict += "Re-run and found to work: " + for_terminal(*explanation.fix) + "\n";
  if (!explanation.fix && !explanation.gates.empty() &&
      (explanation.verdict.kind == Verdict::Kind::kWhenJobsEnd ||
       explanation.verdict.kind == Verdict::Kind::kNeverFits))
    verdict += "No single change that was tried is enough.\n";
  const std::string when = explanation.time > 0 ? " at " + format_duration(explanation.time) : "";
  std::vector<std::string> sections = {for_terminal(explanation.subject) + when + "\n",
                                       gates_text(explanation),
                                       nodes_text(explanation),
                                       explanation.kube ? kube_text(*explanation.kube) : "",
                                       notes_text(scenario),
                                       verdict};
  std::erase(sections, "");
  return joined(sections, "\n");
}

}  // namespace muster
