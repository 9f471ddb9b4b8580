#include "base/text.hpp"
#include "cli/command.hpp"
#include "report/explain/explanation_report.hpp"
#include "report/explain/triage_report.hpp"
#include "report/text/notes_text.hpp"

namespace muster {
namespace {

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
                                   static_cast<std::uint64_t>(common.seed),
                                   !common.parsed_overrides().empty()};
    if (!at.empty() && !question.at) {
      throw InputError(Origin::of("--at"), in_quotes(at) + " is no duration",
                       "write it like 90s, 20m or 1h30m");
    }
    if (pod_ && job_)
      throw InputError(Origin::of("muster explain"), "it takes one subject",
                       "give --pod or --job, or neither for the whole cluster");
    if ((pod_ || job_) && question.is_of_whole_cluster())
      throw InputError(Origin::of(pod_ ? "--pod" : "--job"), "the name is empty",
                       "give one, or leave the flag out for the whole cluster");
    Scenario scenario = common.read_scenario();
    // A large scenario is not worth a copy for the few fields that close a report.
    Scenario closing{.skipped = skipped_by_explain(scenario)};
    const auto print = [&](const auto& answer, auto as_json, auto as_text) {
      closing.notes = answer.notes;
      *console.err << warnings_text(closing.notes.warnings());
      *console.out << (common.json() ? as_json : as_text)(answer, closing);
    };
    if (question.is_of_whole_cluster()) {
      print(triage(std::move(scenario), question), triage_json, triage_text);
    } else {
      print(explain(std::move(scenario), question), explanation_json, explanation_text);
    }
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
