#include "cli/explain.hpp"

#include "models/text.hpp"
#include "report/explanation_report.hpp"
#include "report/notes_text.hpp"

namespace muster {

ExitStatus explain_command(const CommonFlags& common, const ExplainFlags& flags,
                           const Console& console) {
  if (flags.pod.empty() == flags.job.empty()) {
    throw InputError(Origin::of("muster explain"), "it needs one subject",
                     "give --pod NAMESPACE/NAME or --job NAME");
  }
  const Question question{flags.pod, flags.job, parse_duration(flags.at),
                          static_cast<std::uint64_t>(common.seed)};
  if (!flags.at.empty() && !question.at) {
    throw InputError(Origin::of("--at"), in_quotes(flags.at) + " is no duration",
                     "write it like 90s, 20m or 1h30m");
  }
  Scenario scenario = common.read_scenario();
  const Explanation explanation = explain(scenario, question);
  scenario.notes = explanation.notes;
  *console.err << warnings_text(scenario.notes.warnings());
  *console.out << (common.json() ? explanation_json : explanation_text)(explanation, scenario);
  return ExitStatus::kAnswered;
}

}  // namespace muster
