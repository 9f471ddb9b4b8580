#include "import/init/scheduler_initializer.hpp"
#include "import/init/settings.hpp"
#include "import/redaction/redaction.hpp"
#include "scheduler/kube/plugin.hpp"

namespace muster::kube {
namespace {

class Initializer final : public SchedulerInitializer {
 public:
  [[nodiscard]] std::optional<YamlNode> copy_object(const Value& object) const override {
    if (object["kind"].text != "KubeSchedulerConfiguration") return std::nullopt;
    return init::copy_fields(redacted_object(object), {"profiles"});
  }

  [[nodiscard]] std::string_view plain_plugins() const override {
    return "DefaultPreemption InterPodAffinity NodeAffinity NodeResources* PodTopologySpread";
  }
};

}  // namespace

const SchedulerInitializer& initializer() {
  static const Initializer instance;
  return instance;
}

}  // namespace muster::kube
