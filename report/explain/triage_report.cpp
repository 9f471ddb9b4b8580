#include "report/explain/triage_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "report/explain/verdict_text.hpp"
#include "report/text/escaping.hpp"
#include "report/text/notes_text.hpp"
#include "report/text/text_table.hpp"

namespace muster {
namespace {

// With more jobs than fit on a screen, each group shows only those that have waited longest.
constexpr std::size_t kMostJobsInFull = 40;
constexpr std::size_t kMostJobsOfGroup = 3;
constexpr std::size_t kMostRecordedWords = 24;

using JobGroup = std::span<const StuckJob>;

std::vector<JobGroup> groups_of(const std::vector<StuckJob>& jobs) {
  std::vector<JobGroup> groups;
  for (auto first = jobs.begin(); first != jobs.end();) {
    const auto end = std::find_if_not(
        first, jobs.end(), [&](const StuckJob& each) { return wait_alike(*first, each); });
    groups.emplace_back(std::exchange(first, end), end);
  }
  return groups;
}

std::string first_words_of(const std::string& text) {
  const std::vector<std::string_view> all = words(text);
  if (all.size() <= kMostRecordedWords) return text;
  return fmt::format("{} ...", fmt::join(all.begin(), all.begin() + kMostRecordedWords, " "));
}

// It words the cause as the group's first job has it.
std::string group_text(JobGroup group, bool is_abridged) {
  const StuckJob& first = group.front();
  Verdict verdict = first.verdict;
  // The nodes and the victims are each job's own.
  const bool is_placed_soon = verdict.kind <= Verdict::Kind::kByPreempting && group.size() > 1;
  const std::string outcome = !is_placed_soon                           ? verdict_sentence(verdict)
                              : verdict.kind == Verdict::Kind::kPlaced  ? "already placed"
                              : verdict.kind == Verdict::Kind::kFitsNow ? "fits now"
                                                                        : "fits by preempting";
  const std::string_view cause = name_of(verdict.cause.kind);
  std::string text =
      for_terminal(cause.empty() ? outcome : fmt::format("{}: {}", cause, outcome)) + "\n";
  const std::size_t shown = is_abridged ? std::min(group.size(), kMostJobsOfGroup) : group.size();
  TextTable table;
  for (const StuckJob& job : group.first(shown)) {
    table.add({"  " + job.name,
               job.wanted > 0
                   ? fmt::format("{} of {} running", job.running, counted(job.wanted, "pod"))
                   : "",
               job.waited ? "for " + show_seconds(to_seconds(*job.waited)) : ""});
  }
  text += table.text();
  if (shown < group.size()) text += fmt::format("  and {} more\n", group.size() - shown);
  std::ranges::transform(verdict.recorded, verdict.recorded.begin(), first_words_of);
  auto lines = findings_of(verdict);
  if (first.fix) lines.emplace_back("Fix (re-run)", *first.fix);
  if (!first.fix && first.has_untried_fixes)
    lines.emplace_back("Fix",
                       "not all were tried in this large cluster; ask with --job " + first.name);
  for (const auto& [label, line] : lines)
    text += fmt::format("    {}: {}\n", label, for_terminal(line));
  return text;
}

std::string headline_of(const Triage& triage, const std::vector<JobGroup>& groups) {
  const std::string when = triage.time > 0 ? " at " + format_duration(triage.time) : "";
  if (triage.jobs.empty()) return fmt::format("No job lacks a running pod{}.\n", when);
  return fmt::format("{} {} a running pod{}, for {}.\n", counted(std::ssize(triage.jobs), "job"),
                     triage.jobs.size() == 1 ? "lacks" : "lack", when,
                     counted(std::ssize(groups), "reason"));
}

}  // namespace

std::string triage_json(const Triage& triage, const Scenario& scenario) {
  Json result = result_of_kind("Triage");
  result["time"] = to_json(to_seconds(triage.time));
  result["jobs"] = Json::array();
  int number = 0;
  for (const JobGroup group : groups_of(triage.jobs)) {
    ++number;
    for (const StuckJob& job : group) {
      Json entry = {{"job", job.name}, {"wanted", job.wanted}, {"running", job.running}};
      entry["waitedSeconds"] = job.waited ? to_json(to_seconds(*job.waited)) : Json();
      entry.update(verdict_json(job.verdict));
      entry["fix"] = job.fix ? Json(*job.fix) : Json();
      entry["group"] = number;
      result["jobs"].push_back(std::move(entry));
    }
  }
  result["idleWorkloads"] = triage.idle_workloads;
  add_notes(result, scenario.notes.warnings(), scenario);
  return dump(result) + "\n";
}

std::string triage_text(const Triage& triage, const Scenario& scenario) {
  const std::vector<JobGroup> groups = groups_of(triage.jobs);
  const bool is_abridged = triage.jobs.size() > kMostJobsInFull;
  std::vector<std::string> sections = {headline_of(triage, groups)};
  for (const JobGroup group : groups) sections.push_back(group_text(group, is_abridged));
  std::string hints;
  if (!triage.jobs.empty()) {
    hints = fmt::format("For one job in full, add --job {}{}.\n",
                        for_terminal(triage.jobs.front().name),
                        is_abridged ? "; -o json lists every job" : "");
  }
  if (!triage.idle_workloads.empty()) {
    hints +=
        for_terminal(fmt::format("No time has passed, so these workloads have no job yet: {}. "
                                 "Add --at TIME, or ask about a new job with --job {}.",
                                 some_of(triage.idle_workloads), triage.idle_workloads.front())) +
        "\n";
  }
  sections.push_back(hints + notes_text(scenario));
  std::erase(sections, "");
  return joined(sections, "\n");
}

}  // namespace muster
