#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "report/check/render_report.hpp"
#include "report/text/escaping.hpp"
#include "report/text/text_table.hpp"
#include "scheduler/core/plugin.hpp"

namespace muster {
namespace {

using Row = std::vector<std::string>;

Row row_of(const RenderedRole& role, const PlacementField& fact, const Provenance::Entry& entry) {
  constexpr std::array<const char*, 6> kNames = {"",         "toleration", "nodeSelector",
                                                 "affinity", "scheduler",  "priorityClass"};
  std::string from = entry.source.text();
  if (fact.kind == PlacementField::Kind::kRequest) {
    const auto derivation = role.derivations.find(fact.subject);
    if (derivation != role.derivations.end() &&
        entry.source.setting.find(derivation->second.setting_marker) != std::string::npos) {
      const std::string& sum = derivation->second.text;
      from += ": " + sum.substr(0, sum.find(" ("));
    }
    return {fact.subject, entry.value, from};
  }
  const std::string separator = fact.kind == PlacementField::Kind::kNodeSelector ? "=" : "";
  return {kNames.at(static_cast<std::size_t>(fact.kind)), fact.subject + separator + entry.value,
          from};
}

// Adds one row for the pools that the role can use, and one for each cause that keeps it off
// others.
void add_pools(const RenderedRole& role, std::vector<Row>& rows) {
  if (role.access.empty()) return;
  const std::set<std::string> usable = role.pools();
  rows.push_back(
      {"pools", usable.empty() ? "none" : joined({usable.begin(), usable.end()}, ", "), ""});
  std::set<std::string> listed = usable;
  std::map<std::string, std::vector<std::string>> by_cause;
  for (const PoolAccess& each : role.access) {
    if (!listed.insert(each.nodes->pool).second) continue;
    const char* cause = each.refusal == Reason::kTaint ? "the taint " : "no match for ";
    by_cause[(each.refusal == Reason::kTooLarge ? "too little " : cause) + each.obstacle].push_back(
        each.nodes->pool);
  }
  for (const auto& [cause, pools] : by_cause)
    rows.push_back({"kept off", joined(pools, ", "), cause});
}

std::string loss_text(const RenderedJob& job, const Role& role) {
  constexpr std::array<const char*, 4> kEffects = {"is replaced", "all restart",
                                                   "the attempt fails", "the job fails"};
  const auto effect = [&](LossAction reaction) {
    return kEffects.at(static_cast<std::size_t>(reaction));
  };
  const JobTemplate& job_template = job.job_template;
  const PodLossPolicy& rule = role.on_loss;
  if (job_template.completions && rule.if_deleted == LossAction::kFailAttempt) return "is retried";
  if (rule == PodLossPolicy() && job_template.shortfall_fails)
    return job_template.min_workers == job_template.workers()
               ? "the attempt fails"
               : fmt::format("is replaced; below {} the attempt fails", job_template.min_workers);
  if (rule.if_deleted == LossAction::kRestart && job_template.loss_limit.most == 0)
    return "the attempt fails";
  if (rule.if_deleted == rule.if_failed) return effect(rule.if_deleted);
  return fmt::format("{}; without warning, {}", effect(rule.if_deleted), effect(rule.if_failed));
}

void add_role(const RenderedJob& job, const RenderedRole& role, TextTable& table) {
  std::vector<Row> rows;
  for (const auto& [fact, entry] : role.provenance.entries()) {
    // Every pod has these.
    if (fact.subject.starts_with("node.kubernetes.io/") && entry.source.setting == "admission")
      continue;
    rows.push_back(row_of(role, fact, entry));
  }
  rows.push_back({"if lost", loss_text(job, role), ""});
  add_pools(role, rows);
  Row head = {role.name, std::to_string(role.replicas)};
  if (role.kind == RoleKind::kWorker && job.job_template.full_size() > job.job_template.workers())
    head.back() += fmt::format(" to {}", job.job_template.full_size());
  if (job.job_template.completions)
    head.back() += fmt::format(" of {}", job.job_template.completions->count);
  for (Row& row : rows) {
    row.insert(row.begin(), head.begin(), head.end());
    table.add(std::move(row));
    head = {"", ""};
  }
}

std::string job_text(const RenderedJob& job) {
  std::string text = for_terminal(job.workload->name);
  if (job.attempt > 1) text += fmt::format(", attempt {}", job.attempt);
  text += " (" + for_terminal(job.workload->origin.text()) + ")\n";
  TextTable table;
  table.add({"ROLE", "PODS", "SETTING", "VALUE", "FROM"});
  for (const RenderedRole& role : job.roles) add_role(job, role, table);
  text += table.text();
  const SchedulerTraits* gang =
      job.gang_scheduler != nullptr ? &job.gang_scheduler->traits : nullptr;
  if (gang != nullptr && job.has_placeholders)
    return fmt::format("{}{} holds room for them with placeholders.\n", text, gang->title);
  if (!job.group || (gang != nullptr && !gang->placeholder_key.empty())) return text;
  const PodGroup& group = *job.group;
  const bool has_queues = gang == nullptr || !gang->is_kube_scheduler;
  const std::string queue = has_queues ? "queue " + for_terminal(group.queue) + ", " : "";
  return fmt::format("{}PodGroup: minMember {}, {}{}\n", text, group.min_member, queue,
                     for_terminal(describe(*group.min_resources)));
}

}  // namespace

std::string render_text(std::span<const RenderedJob> jobs) {
  std::string text;
  for (const RenderedJob& job : jobs) text += job_text(job) + "\n";
  return text;
}

}  // namespace muster
