#include "cli/command.hpp"

namespace muster {
namespace {

class FitCommand final : public Command {
 public:
  ExitStatus execute(const CommonFlags& /*common*/, const Console& /*console*/) override {
    throw InputError(Origin::of("muster fit"), "this command is not built yet", "use run");
  }
};

}  // namespace

std::unique_ptr<Command> fit_command() { return std::make_unique<FitCommand>(); }

}  // namespace muster
