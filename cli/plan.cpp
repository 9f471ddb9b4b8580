#include "cli/command.hpp"

namespace muster {
namespace {

class PlanCommand final : public Command {
 public:
  ExitStatus execute(const CommonFlags& /*common*/, const Console& /*console*/) override {
    throw InputError(Origin::of("muster plan"), "this command is not built yet", "use run");
  }
};

}  // namespace

std::unique_ptr<Command> plan_command() { return std::make_unique<PlanCommand>(); }

}  // namespace muster
