#include "import/init/scheduler_initializer.hpp"
#include "scheduler/coscheduling/plugin.hpp"

namespace muster::coscheduling {
namespace {

class Initializer final : public SchedulerInitializer {
 public:
  [[nodiscard]] std::string_view plain_plugins() const override { return "Coscheduling"; }
};

}  // namespace

const SchedulerInitializer& initializer() {
  static const Initializer instance;
  return instance;
}

}  // namespace muster::coscheduling
