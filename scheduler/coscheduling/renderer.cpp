#include <nlohmann/json.hpp>
#include "analysis/check/scheduler_renderer.hpp"
#include "scheduler/coscheduling/plugin.hpp"

namespace muster::coscheduling {
namespace {

class Renderer final : public SchedulerRenderer {
 public:
  [[nodiscard]] std::optional<ClusterGate> cluster_gate(
      const SchedulerSettings& /*settings*/) const override {
    return ClusterGate{.remedy = "run the job without a PodGroup, or keep enough nodes running"};
  }

  void complete_pod_group(const RenderedJob& job, Json& spec) const override {
    if (const auto timeout = job.job_template.group.permit_timeout)
      spec["scheduleTimeoutSeconds"] = *timeout / kSecond;
  }

  void join_pod_group(const RenderedJob& /*job*/, const std::string& name,
                      Json& pod) const override {
    pod["metadata"]["labels"][std::string(kPodGroupLabel)] = name;
  }
};

}  // namespace

const SchedulerRenderer& renderer() {
  static const Renderer instance;
  return instance;
}

}  // namespace muster::coscheduling
