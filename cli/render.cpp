#include "cli/command.hpp"

namespace muster {
namespace {

class RenderCommand final : public Command {
 public:
  ExitStatus execute(const CommonFlags& /*common*/, const Console& /*console*/) override {
    throw InputError(Origin::of("muster render"), "this command is not built yet", "use run");
  }
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace muster
