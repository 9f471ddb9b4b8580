#include <algorithm>

#include "cli/command.hpp"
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

class RunCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.integer({"--runs", "N", "Repeat with the seeds that follow, and give 95% intervals"},
                  runs_, 1, limits::kRuns);
    flags.integer({"--threads", "N", "Use at most this many cores (default all)"}, threads_, 1,
                  4096);
    flags.text({"--out", "DIR",
                "Write summary.json, and the first run's jobs.csv, pods.csv and events.jsonl"},
               out_);
  }

  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    const Blueprint blueprint(common.read_scenario());
    static_cast<void>(judge(Summary(blueprint)));
    const TrialOptions options{.seed = static_cast<std::uint64_t>(common.seed),
                               .runs = static_cast<int>(runs_),
                               .threads = static_cast<int>(threads_)};
    const Summary summary = out_ ? simulate_into(*out_, blueprint, options, console)
                                 : simulate_all(blueprint, options, console);
    *console.err << warnings_text(summary.warnings());
    *console.out << (common.json() ? run_json(summary) : run_text(summary));
    return std::ranges::all_of(judge(summary), &Verdict::met) ? ExitStatus::kAnswered
                                                              : ExitStatus::kObjectiveMissed;
  }

 private:
  std::int64_t runs_ = 1;
  std::int64_t threads_ = 0;
  std::optional<std::string> out_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace muster
