#include <algorithm>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "import/inputs.hpp"
#include "report/check/check_report.hpp"
#include "report/text/notes_text.hpp"

namespace muster {
namespace {

// RULE, or RULE:WORKLOAD.
Waiver waiver_of(const std::string& text) {
  const std::size_t colon = text.find(':');
  return {.origin = Origin::of("--waive " + text),
          .rule = text.substr(0, colon),
          .workload = colon == std::string::npos ? "*" : text.substr(colon + 1)};
}

// The inputs from which the base borrows its cluster. --set is part of the change under review, so
// it is left out unless it is the only source of nodes.
LoadedDocuments lender_of(const Inputs& inputs, std::span<const Override> overrides) {
  if (overrides.empty()) return inputs.side();
  try {
    if (LoadedDocuments plain = inputs.side(); plain.has_nodes()) return plain;
  } catch (const InputError&) {
    return inputs.side(overrides);
  }
  LoadedDocuments changed = inputs.side(overrides);
  return changed.has_nodes() ? std::move(changed) : inputs.side();
}

// An invalid base must not block the change that fixes it, so it gives only a warning.
CheckResult check_beside(const Inputs& base, LoadedDocuments lender,
                         std::span<const std::string> paths, Rendering& rendering) {
  try {
    LoadedDocuments old = base.side();
    const std::vector<std::string> borrowed = borrow_cluster(std::move(lender), paths, old);
    Rendering before(base.scenario_of(old));
    CheckResult result = check(rendering, &before);
    if (!borrowed.empty()) {
      rendering.notes().assume_of_pods("The base borrows the new side's " + joined(borrowed, ", ") +
                                       ".");
    }
    return result;
  } catch (const InputError& error) {
    // This throws again if the fault is the new side's.
    CheckResult alone = check(rendering);
    rendering.notes().warn(
        {}, std::string("every finding counts as new, as the base is refused: ") + error.what());
    return alone;
  }
}

class CheckCommand final : public Command {
 public:
  [[nodiscard]] std::vector<std::string> formats() const override {
    return {"table", "json", "sarif"};
  }

  void declare(Flags& flags) override {
    flags.texts({"--base", "OLD", "Report only what differs from these inputs"}, base_);
    flags.choice({"--fail-on", "", "The least severity that gives exit status 1 (default error)"},
                 fail_on_, {"error", "warning", "note", "never"});
    flags.texts({"--waive", "RULE[:WORKLOAD]", "Accept these findings"}, waivers_);
  }

  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    const std::vector<Override> overrides = common.parsed_overrides();
    const Inputs inputs = Inputs::read(common.inputs, {}, ReadFor::kCheck);
    Scenario scenario = inputs.scenario(overrides);
    std::ranges::transform(waivers_, std::back_inserter(scenario.waivers), waiver_of);
    Rendering rendering(std::move(scenario));
    rendering.require_workloads();
    const CheckResult result =
        base_.empty() ? check(rendering)
                      : check_beside(Inputs::read(base_, {}, ReadFor::kCheck),
                                     lender_of(inputs, overrides), common.inputs, rendering);
    *console.err << warnings_text(rendering.notes().warnings());
    *console.out << text_of(result, rendering.scenario(), common.format);
    for (const Severity severity : {Severity::kNote, Severity::kWarning, Severity::kError}) {
      if (name_of(severity) == fail_on_ && result.reaches(severity))
        return ExitStatus::kObjectiveMissed;
    }
    return ExitStatus::kAnswered;
  }

 private:
  static std::string text_of(const CheckResult& result, const Scenario& scenario,
                             const std::string& format) {
    if (format == "table") return check_text(result) + notes_text(scenario);
    return format == "json" ? check_json(result, scenario) : check_sarif(result);
  }

  std::vector<std::string> base_;
  std::string fail_on_ = "error";
  std::vector<std::string> waivers_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace muster
