#include "cli/command.hpp"

namespace muster {
namespace {

class CompareCommand final : public Command {
 public:
  ExitStatus execute(const CommonFlags& /*common*/, const Console& /*console*/) override {
    throw InputError(Origin::of("muster compare"), "this command is not built yet", "use run");
  }
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace muster
