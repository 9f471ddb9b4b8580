#include "report/explain/triage_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "report/explain/verdict_text.hpp"
#include "report/text/escaping.hpp"
#include "report/text/notes_text.hpp"
#include "report/text/text_table.hpp"

namespace muster {
namespace {

// With more jobs than fit on a screen, a group shows only those that have waited longest. With as
// many groups, each cause shows only its largest.
constexpr std::size_t kMostJobsInFull = 40;
constexpr std::size_t kMostJobsOfGroup = 3;
constexpr std::size_t kMostGroupsOfCause = 3;
constexpr std::size_t kMostRecordedWords = 24;

// In the order of Verdict::Kind.
constexpr auto kOutlooks = std::to_array<std::string_view>(
    {"is starting", "fits now", "fits by preempting", "fits when nodes come", "fits when jobs end",
     "never fits", "cannot be judged", "is not a matter of scheduling"});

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

// The lines below a group. They give the sums of its first job.
std::string details_of(JobGroup group) {
  const StuckJob& job = group.front();
  const Verdict& verdict = job.verdict;
  const bool holds_for_all = std::ranges::all_of(group, [&](const StuckJob& each) {
    return each.verdict.cause.text == verdict.cause.text &&
           each.verdict.disagreement == verdict.disagreement;
  });
  std::vector<std::pair<std::string_view, std::string>> lines = {
      {"why:", verdict.cause.text},
      {"behind:", verdict.kind == Verdict::Kind::kNeverFits && !verdict.others.empty()
                      ? some_of(verdict.others) + ", which can never start"
                      : ""},
      {"cluster:", first_words_of(verdict.recorded_gist)},
      {"unsure:", verdict.disagreement.empty() ? verdict.doubt : verdict.disagreement},
      {"fix:", job.fix.value_or(
                   job.has_untried_fixes ? "none yet; --job " + job.name + " tries more" : "")}};
  std::string text = holds_for_all ? "" : "    for example, " + for_terminal(job.name) + ":\n";
  for (const auto& [label, line] : lines) {
    if (!line.empty()) text += fmt::format("    {:9}{}\n", label, for_terminal(line));
  }
  return text;
}

// The table's rows, and the text that follows each.
class JobRows {
 public:
  JobRows(bool hides_jobs, bool hides_groups)
      : hides_jobs_(hides_jobs), hides_groups_(hides_groups) {
    table_.add({"JOB", "RUNNING", "FOR", "CAUSE", "OUTLOOK"});
  }

  // Requires: the groups have one outcome and one cause.
  void add(std::vector<JobGroup> groups) {
    std::ranges::stable_sort(groups, std::greater(), &JobGroup::size);
    std::int64_t hidden = 0;
    for (; hides_groups_ && groups.size() > kMostGroupsOfCause; groups.pop_back())
      hidden += std::ssize(groups.back());
    for (const JobGroup group : groups) add_group(group);
    if (hidden > 0) details_.back() += fmt::format("and {} more with that kind of cause\n", hidden);
  }

  [[nodiscard]] std::string text() const {
    const std::string rows = table_.text();
    std::string text;
    std::size_t row = 0;
    for (const std::string_view line : split(trimmed(rows), '\n'))
      text.append(line).append("\n").append(details_.at(row++));
    return text;
  }

 private:
  void add_group(JobGroup group) {
    const std::size_t shown = hides_jobs_ ? std::min(group.size(), kMostJobsOfGroup) : group.size();
    for (const StuckJob& job : group.first(shown)) {
      const std::string_view cause = name_of(job.verdict.cause.kind);
      table_.add({job.name, job.wanted > 0 ? fmt::format("{} of {}", job.running, job.wanted) : "-",
                  job.waited ? show_seconds(to_seconds(*job.waited)) : "-",
                  std::string(cause.empty() ? "-" : cause),
                  std::string(kOutlooks.at(static_cast<std::size_t>(job.verdict.kind)))});
      details_.emplace_back();
    }
    if (shown < group.size())
      details_.back() = fmt::format("and {} more like these\n", group.size() - shown);
    details_.back() += details_of(group);
  }

  bool hides_jobs_;
  bool hides_groups_;
  TextTable table_;
  std::vector<std::string> details_ = {""};
};

std::string jobs_text(const Triage& triage, bool is_abridged) {
  const std::vector<JobGroup> groups = groups_of(triage.jobs);
  JobRows rows(is_abridged, groups.size() > kMostJobsInFull);
  std::vector<JobGroup> of_one_cause;
  const auto kinds_of = [](JobGroup group) {
    return std::pair(group.front().verdict.kind, group.front().verdict.cause.kind);
  };
  for (const JobGroup group : groups) {
    if (!of_one_cause.empty() && kinds_of(of_one_cause.back()) != kinds_of(group))
      rows.add(std::exchange(of_one_cause, {}));
    of_one_cause.push_back(group);
  }
  rows.add(std::move(of_one_cause));
  return rows.text();
}

std::string headline_of(const Triage& triage) {
  const std::string when = triage.time > 0 ? " at " + format_duration(triage.time) : "";
  if (triage.jobs.empty()) return fmt::format("No job lacks a running pod{}.\n", when);
  return fmt::format("{} {} a running pod{}.\n", counted(std::ssize(triage.jobs), "job"),
                     triage.jobs.size() == 1 ? "lacks" : "lack", when);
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
  const bool is_abridged = triage.jobs.size() > kMostJobsInFull;
  std::vector<std::string> sections = {headline_of(triage)};
  std::string hints;
  if (!triage.jobs.empty()) {
    sections.push_back(jobs_text(triage, is_abridged));
    const bool has_fix =
        std::ranges::any_of(triage.jobs, [](const StuckJob& job) { return job.fix.has_value(); });
    hints = fmt::format("{}For one job in full, add --job {}{}.\n",
                        has_fix ? "Each fix was re-run and found to work. " : "",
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
