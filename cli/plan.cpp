#include <algorithm>
#include <filesystem>

#include "cli/experiments/experiment_command.hpp"
#include "formats/experiments/experiment_reader.hpp"
#include "formats/experiments/values.hpp"
#include "formats/files.hpp"
#include "report/experiments/plan_report.hpp"

namespace muster {
namespace {

using planning::Plan;

constexpr const char* kPlanFile = "plan.yaml";

class PlanCommand final : public ExperimentCommand {
 public:
  void declare(Flags& flags) override {
    flags.texts({"--vary", "PATH=VALUES", "Search these, instead of plan.vary: a,b or 0..60"},
                vary_);
    ExperimentCommand::declare(flags);
  }

 private:
  Sources read(const CommonFlags& common) override {
    Sources sources{{}, common.parsed_overrides()};
    const Inputs& inputs = sources.inputs.emplace_back(Inputs::read(common.inputs));
    if (out() && inputs.has_read(std::filesystem::path(*out()) / kPlanFile)) {
      throw InputError(Origin::of("--out"), "the plan would overwrite one of its own inputs",
                       "give another folder");
    }
    request_ = read_plan(inputs.settings(sources.overrides));
    if (!vary_.empty()) request_.vary.clear();
    for (const std::string& text : vary_) request_.vary.push_back(parse_variable(text, "--vary"));
    return sources;
  }

  Answer answer(Lab& lab, const CommonFlags& common) override {
    Plan plan = planning::make_plan(lab, request_, static_cast<std::uint64_t>(common.seed));
    std::string scenario;
    if (out() && plan.feasible) {
      if (std::ranges::count(common.inputs, kStandardInput) == 0) {
        scenario = scenario_of(plan, common);
      } else {
        plan.warnings.emplace_back(
            "plan.yaml is not written, as it cannot refer to standard input");
      }
    }
    return {plan_text(plan),
            plan_json(plan),
            plan.warnings,
            {{kPlanFile, scenario}},
            plan.feasible ? ExitStatus::kAnswered : ExitStatus::kObjectiveMissed};
  }

  [[nodiscard]] std::string scenario_of(const Plan& plan, const CommonFlags& common) const {
    namespace fs = std::filesystem;
    std::vector<std::string> inputs;
    inputs.reserve(common.inputs.size());
    for (const std::string& input : common.inputs) {
      inputs.push_back(fs::proximate(fs::absolute(input), fs::absolute(*out())).string());
    }
    std::vector<Setting> settings = common.settings();
    settings.insert(settings.end(), plan.best.evidence.set.begin(), plan.best.evidence.set.end());
    // A map holds a path once, and the last value for it is the one that counts.
    std::vector<Setting> last;
    for (const Setting& setting : settings) {
      std::erase_if(last, [&](const Setting& each) { return each.path == setting.path; });
      last.push_back(setting);
    }
    return planning::scenario_yaml(inputs, last);
  }

  std::vector<std::string> vary_;
  PlanRequest request_;
};

}  // namespace

std::unique_ptr<Command> plan_command() { return std::make_unique<PlanCommand>(); }

}  // namespace muster
