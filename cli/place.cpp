#include "cli/command.hpp"
#include "report/notes_text.hpp"
#include "report/placement_report.hpp"

namespace muster {
namespace {

class PlaceCommand final : public Command {
 public:
  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    Scenario scenario = common.read_scenario();
    if (std::erase_if(scenario.workloads, [](const Workload& each) { return !each.standing; }) >
        0) {
      scenario.notes.warn(scenario.origin,
                          "place leaves out the scenario's workloads; ask explain --job about one");
    }
    const Blueprint blueprint(std::move(scenario), Blueprint::Purpose::kSnapshot);
    const Placement placement = place(blueprint, static_cast<std::uint64_t>(common.seed));
    *console.err << warnings_text(blueprint.scenario().notes.warnings());
    *console.out << (common.json() ? placement_json : placement_text)(placement,
                                                                      blueprint.scenario());
    return ExitStatus::kAnswered;
  }
};

}  // namespace

std::unique_ptr<Command> place_command() { return std::make_unique<PlaceCommand>(); }

}  // namespace muster
