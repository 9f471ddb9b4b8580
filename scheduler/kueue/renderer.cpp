#include <nlohmann/json.hpp>
#include "analysis/check/scheduler_renderer.hpp"
#include "scheduler/kueue/config.hpp"
#include "scheduler/kueue/group_binding.hpp"
#include "scheduler/kueue/plugin.hpp"

namespace muster::kueue {
namespace {

class Renderer final : public SchedulerRenderer {
 public:
  [[nodiscard]] bool has_given_queues(const SchedulerSettings& settings) const override {
    return !config_in(settings).local_queues.empty();
  }

  void label_pod(const RenderedJob& job, Json& pod) const override {
    if (job.admitter != &plugin()) return;
    pod["metadata"]["labels"][std::string(kQueueLabel)] =
        local_queue_of(*job.workload, job.placer_has_queues);
  }
};

}  // namespace

const SchedulerRenderer& renderer() {
  static const Renderer instance;
  return instance;
}

}  // namespace muster::kueue
