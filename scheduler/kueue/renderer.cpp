#include <nlohmann/json.hpp>
#include "analysis/check/scheduler_renderer.hpp"
#include "scheduler/kueue/group_binding.hpp"
#include "scheduler/kueue/plugin.hpp"

namespace muster::kueue {
namespace {

class Renderer final : public SchedulerRenderer {
 public:
  void label_pod(const RenderedJob& job, Json& pod) const override {
    if (job.admitter != &plugin()) return;
    const bool placer_has_queues =
        job.gang_scheduler != nullptr && job.gang_scheduler->traits.has_queues;
    pod["metadata"]["labels"][std::string(kQueueLabel)] =
        local_queue_of(*job.workload, placer_has_queues);
  }
};

}  // namespace

const SchedulerRenderer& renderer() {
  static const Renderer instance;
  return instance;
}

}  // namespace muster::kueue
