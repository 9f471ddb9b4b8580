#include <nlohmann/json.hpp>
#include "analysis/check/scheduler_renderer.hpp"
#include "scheduler/kube_gang/plugin.hpp"

namespace muster::kube_gang {
namespace {

class Renderer final : public SchedulerRenderer {
 public:
  [[nodiscard]] bool has_min_resources() const override { return false; }

  void complete_pod_group(const RenderedJob& job, Json& spec) const override {
    spec = Json::object();
    spec["schedulingPolicy"]["gang"]["minCount"] = job.group->min_member;
  }

  void join_pod_group(const RenderedJob& job, const std::string& name, Json& pod) const override {
    // A PodGroup among the inputs has only the pods that already name it.
    if (!job.job_template.group.is_object) pod["spec"]["schedulingGroup"]["podGroupName"] = name;
  }
};

}  // namespace

const SchedulerRenderer& renderer() {
  static const Renderer instance;
  return instance;
}

}  // namespace muster::kube_gang
