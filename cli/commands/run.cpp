#include <algorithm>

#include "cli/command.hpp"
#include "cli/interruptible.hpp"
#include "cli/progress_bar.hpp"
#include "cli/reproduction.hpp"
#include "planner/objectives.hpp"
#include "planner/trials/repeated_runs.hpp"
#include "report/backtest/backtest_report.hpp"
#include "report/experiments/figures.hpp"
#include "report/output/output_folder.hpp"
#include "report/page/documents.hpp"
#include "report/run/csv_logs.hpp"
#include "report/run/event_log.hpp"
#include "report/run/run_json.hpp"
#include "report/run/run_text.hpp"
#include "report/text/notes_text.hpp"

namespace muster {
namespace {

// The runs of one command, and their result in each output format.
class Runs {
 public:
  Runs(std::shared_ptr<const CompiledScenario> compiled, TrialOptions options, std::string command)
      : options_(std::move(options)),
        command_(std::move(command)),
        summary_(*compiled),
        calibration_(std::move(compiled), options_.seed) {
    // A faulty objective is refused before any run is spent.
    static_cast<void>(evaluate_objectives(summary_));
  }

  void calibrate(const Scenario& today, const ReadObserver& on_read) {
    calibration_.pools =
        backtest_pools(today, read_usage_records(today.calibration, on_read), options_);
  }

  void simulate(const Console& console, std::vector<Observer*> observers = {}) {
    ProgressBar bar(console);
    TrialOptions options = options_;
    options.observers = std::move(observers);
    if (Backtest::has_records(summary_.compiled()))
      options.observers.push_back(&calibration_.times);
    options.progress = [&](double share) {
      SignalGuard::check();
      bar.show(share);
    };
    summary_ = run_trials(summary_.compiled(), options);
  }

  void simulate_into(const std::string& path, const std::set<std::string>& inputs,
                     const Console& console) {
    const CompiledScenario& compiled = summary_.compiled();
    const SignalGuard interruptible;
    OutputFolder folder(path, inputs);
    JobLog jobs(folder.open(kJobsFile), compiled);
    PodLog pods(folder.open(kPodsFile), compiled);
    EventLog events(folder.open(kEventsFile), compiled);
    page::RunRecord record(compiled);
    std::ostream& summary_file = folder.open(kSummaryFile);
    std::ostream& report_file = folder.open(kReportFile);
    const page::QueueHistory& queues = record.queue_history();
    std::ostream* queues_file = queues.queues().empty() ? nullptr : &folder.open(kQueuesFile);
    simulate(console, {&jobs, &pods, &events, &record});
    if (queues_file != nullptr) queues.write_csv(*queues_file, record.end());
    summary_file << result("json");
    report_file << page::html(page::run_document(summary_, calibration_, &record, command_));
    SignalGuard::check();
    folder.commit();
  }

  [[nodiscard]] const Summary& summary() const { return summary_; }

  [[nodiscard]] std::string result(const std::string& format) const {
    if (format == "json") return run_json(summary_, &calibration_);
    if (format == "markdown")
      return page::markdown(page::run_document(summary_, calibration_, nullptr, command_));
    return paragraphs({run_text(summary_), backtest_text(calibration_)});
  }

 private:
  TrialOptions options_;
  std::string command_;
  Summary summary_;
  Calibration calibration_;
};

class RunCommand final : public Command {
 public:
  [[nodiscard]] std::vector<std::string> formats() const override {
    return {"table", "json", "markdown"};
  }

  void declare(Flags& flags) override {
    flags.integer({"--runs", "N", "Repeat with the seeds that follow, and give 95% intervals"},
                  runs_, 1, limits::kRuns);
    flags.integer({"--threads", "N", "Use at most this many cores (default all)"}, threads_, 1,
                  4096);
    flags.text({"--out", "DIR", "Write report.html, summary.json and the logs of the first run"},
               out_);
  }

  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    if (out_) OutputFolder::check_apart(*out_, common.inputs);
    std::set<std::string> inputs;
    Scenario scenario = out_ ? common.read_scenario(inputs) : common.read_scenario();
    const auto today = scenario.calibration.names_files() ? std::optional(scenario) : std::nullopt;
    Runs runs(std::make_shared<const CompiledScenario>(std::move(scenario)),
              {.seed = static_cast<std::uint64_t>(common.seed),
               .runs = static_cast<int>(runs_),
               .threads = static_cast<int>(threads_)},
              reproduction("run", common, {"--runs", std::to_string(runs_)}));
    if (today) {
      runs.calibrate(*today,
                     [&](const std::string& path, std::string_view) { inputs.insert(path); });
    }
    if (out_) {
      runs.simulate_into(*out_, inputs, console);
    } else {
      runs.simulate(console);
    }
    *console.err << warnings_text(runs.summary().warnings());
    *console.out << runs.result(common.format);
    return meets_objectives(runs.summary()) ? ExitStatus::kAnswered : ExitStatus::kObjectiveMissed;
  }

 private:
  std::int64_t runs_ = 1;
  std::int64_t threads_ = 0;
  std::optional<std::string> out_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace muster
