#include "cli/command.hpp"
#include "report/explain/placement_report.hpp"
#include "report/text/notes_text.hpp"

namespace muster {
namespace {

class PlaceCommand final : public Command {
 public:
  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    Scenario scenario = common.read_scenario();
    if (std::erase_if(scenario.workloads, [](const Workload& each) { return !each.existing; }) >
        0) {
      scenario.notes.warn(scenario.origin,
                          "place leaves out the scenario's workloads; ask explain --job about one");
    }
    const CompiledScenario compiled(std::move(scenario), CompiledScenario::Purpose::kSnapshot);
    const Placement placement = place(compiled, static_cast<std::uint64_t>(common.seed));
    *console.err << warnings_text(compiled.scenario().notes.warnings());
    *console.out << (common.json() ? placement_json : placement_text)(placement,
                                                                      compiled.scenario());
    return ExitStatus::kAnswered;
  }
};

}  // namespace

std::unique_ptr<Command> place_command() { return std::make_unique<PlaceCommand>(); }

}  // namespace muster
