#include "report/check/check_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/text.hpp"
#include "report/text/escaping.hpp"
#include "report/text/json.hpp"
#include "report/text/text_table.hpp"

namespace muster {
namespace {

constexpr std::string_view kFitNotJudged =
    "There are no nodes among the inputs, so fit was not judged.";

std::string subject_of(const Finding& finding) {
  return finding.role.empty() ? finding.workload : finding.workload + "/" + finding.role;
}

std::string marked_remedy(const Finding& finding) {
  return finding.is_rerun ? finding.remedy + " (re-run: the finding goes)" : finding.remedy;
}

// A fault in a setting that many workloads share, such as a platform's, is printed once.
std::string findings_text(const Findings& findings) {
  const auto lines_of = [](const Finding& finding, const std::string& subject) {
    return for_terminal(fmt::format("{}: {}: {}: {} [{}]", finding.origin.text(),
                                    name_of(*finding.severity), subject, finding.message,
                                    finding.rule)) +
           "\n  " + for_terminal(marked_remedy(finding)) + "\n";
  };
  std::map<std::string, std::set<std::string>> workloads;
  for (const Finding& finding : findings)
    workloads[lines_of(finding, finding.role)].insert(finding.workload);
  std::string text;
  for (const Finding& finding : findings) {
    const auto alike = workloads.extract(lines_of(finding, finding.role));
    if (alike.empty()) continue;
    const auto others = std::ssize(alike.mapped()) - 1;
    text += lines_of(finding, subject_of(finding) +
                                  (others > 0 ? " and " + counted(others, "other workload") : ""));
  }
  return text;
}

std::string changes_text(const std::vector<PoolChange>& changes) {
  if (changes.empty()) return "No role gains or loses a pool.\n\n";
  const auto listed = [](const std::set<std::string>& pools) {
    return pools.empty() ? "-" : joined({pools.begin(), pools.end()}, ", ");
  };
  TextTable table;
  table.add({"WORKLOAD", "ROLE", "GAINS", "LOSES"});
  for (const PoolChange& change : changes) {
    const std::string role = change.role + (change.fallback ? ", falling back" : "");
    table.add({change.workload,
               change.status == "changed" ? role : role + " (" + change.status + ")",
               listed(change.gained), listed(change.lost)});
  }
  return table.text() + "\n";
}

Json finding_json(const Finding& finding) {
  return {{"rule", finding.rule},
          {"severity", name_of(*finding.severity)},
          {"workload", finding.workload},
          {"role", finding.role.empty() ? Json() : Json(finding.role)},
          {"message", finding.message},
          {"remedy", finding.remedy},
          {"remedyRerun", finding.is_rerun},
          {"location", finding.origin.text()}};
}

std::string as_uri(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char letter : path) {
    const bool plain =
        std::isalnum(letter) != 0 ||
        std::string_view("/-._~").find(static_cast<char>(letter)) != std::string_view::npos;
    uri += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return uri;
}

Json sarif_result(const Finding& finding, bool has_base) {
  Json result = {{"ruleId", finding.rule},
                 {"level", name_of(*finding.severity)},
                 {"message",
                  {{"text", fmt::format("{}: {}; {}", subject_of(finding), finding.message,
                                        marked_remedy(finding))}}}};
  Json location = {
      {"logicalLocations", Json::array({{{"fullyQualifiedName", subject_of(finding)}}})}};
  // A value from --set has no line.
  if (finding.origin.line > 0) {
    location["physicalLocation"] = {{"artifactLocation", {{"uri", as_uri(*finding.origin.source)}}},
                                    {"region", {{"startLine", finding.origin.line}}}};
  }
  result["locations"].push_back(std::move(location));
  if (has_base) result["baselineState"] = "new";
  return result;
}

}  // namespace

std::string check_text(const CheckResult& result) {
  std::string text = result.has_base ? changes_text(result.changes) : "";
  text += findings_text(result.findings);
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kNote}) {
    const auto count = std::ranges::count(result.findings, severity, &Finding::severity);
    if (count > 0)
      counts.push_back(
          counted(count, (result.has_base ? "new " : "") + std::string(name_of(severity))));
  }
  if (counts.empty()) counts.emplace_back(result.has_base ? "no new findings" : "no findings");
  if (!result.waived.empty()) counts.push_back(fmt::format("{} waived", result.waived.size()));
  if (!result.resolved.empty())
    counts.push_back(fmt::format("{} resolved", result.resolved.size()));
  return fmt::format(
      "{}{}Checked {}{}: {}\n{}", text, result.findings.empty() ? "" : "\n",
      counted(static_cast<std::int64_t>(result.judged), "workload"),
      result.not_checked == 0 ? "" : fmt::format(", and could not check {}", result.not_checked),
      joined(counts, ", "), result.has_nodes ? "" : std::string(kFitNotJudged) + "\n");
}

std::string check_json(const CheckResult& result, const Scenario& scenario) {
  Json json = result_of_kind("CheckResult");
  for (const char* key : {"findings", "waived", "resolved", "changes"}) json[key] = Json::array();
  for (const Finding& finding : result.findings) json["findings"].push_back(finding_json(finding));
  for (const auto& [finding, reason] : result.waived)
    json["waived"].emplace_back(finding_json(finding))["reason"] = reason;
  for (const Finding& finding : result.resolved) json["resolved"].push_back(finding_json(finding));
  for (const PoolChange& change : result.changes) {
    json["changes"].push_back({{"workload", change.workload},
                               {"role", change.role},
                               {"fallback", change.fallback},
                               {"status", change.status},
                               {"gained", change.gained},
                               {"lost", change.lost}});
  }
  json["summary"] = {{"judged", result.judged},
                     {"notChecked", result.not_checked},
                     {"hasNodes", result.has_nodes}};
  add_notes(json, scenario.notes.warnings(), scenario);
  return dump(json) + "\n";
}

std::string check_sarif(const CheckResult& result) {
  Json run = {{"tool", {{"driver", {{"name", "muster"}, {"version", MUSTER_VERSION}}}}},
              {"results", Json::array()}};
  for (const CheckRule& rule : check_rules()) {
    run["tool"]["driver"]["rules"].push_back(
        {{"id", rule.name},
         {"shortDescription", {{"text", rule.summary}}},
         {"defaultConfiguration", {{"level", name_of(rule.severity)}}}});
  }
  for (const Finding& finding : result.findings)
    run["results"].push_back(sarif_result(finding, result.has_base));
  for (const auto& [finding, reason] : result.waived) {
    run["results"].emplace_back(sarif_result(finding, result.has_base))["suppressions"].push_back(
        {{"kind", "external"}, {"justification", reason}});
  }
  if (!result.has_nodes) {
    Json& invocation = run["invocations"].emplace_back(Json{{"executionSuccessful", true}});
    invocation["toolExecutionNotifications"].push_back(
        {{"level", "warning"}, {"message", {{"text", kFitNotJudged}}}});
  }
  return dump({{"version", "2.1.0"}, {"runs", Json::array({std::move(run)})}}) + "\n";
}

}  // namespace muster
