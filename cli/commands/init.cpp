#include "cli/command.hpp"
#include "import/init/first_scenario.hpp"
#include "report/text/notes_text.hpp"
#include "report/text/yaml_node_text.hpp"
#include "scheduler/core/registry.hpp"
#include "sim/compile/compiled_scenario.hpp"

namespace muster {
namespace {

class InitCommand final : public Command {
 public:
  [[nodiscard]] std::vector<std::string> formats() const override {
    return {"table", "yaml", "json"};
  }

  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    if (!common.overrides.empty())
      throw InputError(Origin::of("--set"), "init reads no scenario",
                       "edit the one that it writes");
    const SimulatorChecks simulator_checks = {
        [](const std::string& name, const SchedulerSettings& settings) {
          return scheduler_named(name, settings).has_value();
        },
        [](Scenario scenario) { static_cast<void>(CompiledScenario(std::move(scenario))); }};
    Notes notes;
    const std::vector<YamlNode> documents = first_scenario(common.inputs, simulator_checks, notes);
    *console.err << warnings_text(notes.warnings());
    *console.out << (common.json() ? documents_json : documents_yaml)(documents);
    return ExitStatus::kAnswered;
  }
};

}  // namespace

std::unique_ptr<Command> init_command() { return std::make_unique<InitCommand>(); }

}  // namespace muster
