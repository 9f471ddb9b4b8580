#include "cli/command.hpp"

namespace muster {
namespace {

class CheckCommand final : public Command {
 public:
  ExitStatus execute(const CommonFlags& /*common*/, const Console& /*console*/) override {
    throw InputError(Origin::of("muster check"), "this command is not built yet", "use run");
  }
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace muster
