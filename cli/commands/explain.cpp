#include "base/text.hpp"
#include "cli/command.hpp"
#include "report/explain/explanation_report.hpp"
#include "report/text/notes_text.hpp"

namespace muster {
namespace {

// As a remedy: the first few things that could be asked about, pending pods first.
std::string choice_of_subjects(const Scenario& scenario) {
  constexpr std::size_t kMostOffered = 8;
  std::vector<std::string> flags;
  for (const auto* list : {&scenario.background, &scenario.workloads}) {
    for (const Workload& workload : *list) {
      if (!workload.existing) continue;
      for (const ExistingPod& pod : workload.existing->pods) {
        if (pod.state == ExistingPod::State::kPending)
          flags.push_back("--pod " + workload.name_space + "/" + pod.name);
      }
    }
  }
  for (const Workload& workload : scenario.workloads) {
    if (!workload.existing) flags.push_back("--job " + workload.name);
  }
  flags.resize(std::min(flags.size(), kMostOffered));
  return "give --pod NAMESPACE/NAME or --job NAME" +
         (flags.empty() ? "" : ", such as " + joined(flags, ", "));
}

class ExplainCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text({"--pod", "NAMESPACE/NAME", "The pod to explain"}, pod_);
    flags.text({"--job", "NAME", "A job or PodGroup; or a workload, for a new job of it"}, job_);
    flags.text({"--at", "TIME", "Run the scenario up to this time first"}, at_);
  }

  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    const std::string at = at_.value_or("");
    const ExplainQuestion question{pod_.value_or(""), job_.value_or(""), parse_duration(at),
                                   static_cast<std::uint64_t>(common.seed)};
    if (!at.empty() && !question.at) {
      throw InputError(Origin::of("--at"), in_quotes(at) + " is no duration",
                       "write it like 90s, 20m or 1h30m");
    }
    Scenario scenario = common.read_scenario();
    const std::string choice = choice_of_subjects(scenario);
    if (question.pod.empty() == question.job.empty())
      throw InputError(Origin::of("muster explain"), "it needs one subject", choice);
    // A job object that the Scenario does not list is kept only if the question is about that job.
    std::erase_if(scenario.workloads, [&](const Workload& each) {
      return each.unlisted && !each.policy.runtime && each.name != question.job;
    });
    if (scenario.workloads.empty() && scenario.background.empty() && !question.job.empty())
      throw InputError(Origin::of("--job"),
                       "there is no job or workload " + in_quotes(question.job), choice);
    const Explanation explanation = explain(scenario, question);
    scenario.notes = explanation.notes;
    *console.err << warnings_text(scenario.notes.warnings());
    *console.out << (common.json() ? explanation_json : explanation_text)(explanation, scenario);
    return ExitStatus::kAnswered;
  }

 private:
  std::optional<std::string> pod_;
  std::optional<std::string> job_;
  std::optional<std::string> at_;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace muster
