#include "cli/run.hpp"

#include <algorithm>

#include "cli/interruptible.hpp"
#include "cli/progress_bar.hpp"
#include "planner/objectives.hpp"
#include "planner/trials.hpp"
#include "report/csv_logs.hpp"
#include "report/event_log.hpp"
#include "report/notes_text.hpp"
#include "report/output_folder.hpp"
#include "report/run_json.hpp"
#include "report/run_text.hpp"

namespace muster {
namespace {

Summary simulate_all(const Blueprint& blueprint, TrialOptions options, const Console& console) {
  ProgressBar bar(console);
  options.progress = [&](double share) {
    Interruptible::check();
    bar.show(share);
  };
  return run_trials(blueprint, options);
}

Summary simulate_into(const std::string& path, const Blueprint& blueprint, TrialOptions options,
                      const Console& console) {
  const Interruptible interruptible;
  OutputFolder folder(path);
  JobLog jobs(folder.open("jobs.csv"), blueprint);
  PodLog pods(folder.open("pods.csv"), blueprint);
  EventLog events(folder.open("events.jsonl"), blueprint);
  std::ostream& summary_file = folder.open("summary.json");
  options.observers = {&jobs, &pods, &events};
  Summary summary = simulate_all(blueprint, std::move(options), console);
  summary_file << run_json(summary);
  folder.commit();
  return summary;
}

}  // namespace

ExitStatus run_command(const CommonFlags& common, const RunFlags& flags, const Console& console) {
  const Blueprint blueprint(common.read_scenario());
  static_cast<void>(judge(Summary(blueprint)));
  const TrialOptions options{.seed = static_cast<std::uint64_t>(common.seed),
                             .runs = static_cast<int>(flags.runs),
                             .threads = static_cast<int>(flags.threads)};
  const Summary summary = flags.out ? simulate_into(*flags.out, blueprint, options, console)
                                    : simulate_all(blueprint, options, console);
  *console.err << warnings_text(summary.warnings());
  *console.out << (common.json() ? run_json(summary) : run_text(summary));
  return std::ranges::all_of(judge(summary), &Verdict::met) ? ExitStatus::kAnswered
                                                            : ExitStatus::kObjectiveMissed;
}

}  // namespace muster
