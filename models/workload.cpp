#include "models/workload.hpp"

namespace muster {

void JobPolicy::override_with(const JobPolicy& other) {
  const auto take = [](auto& own, const auto& given) {
    if (given) own = given;
  };
  take(runtime, other.runtime);
  take(queue, other.queue);
  take(priority_class_name, other.priority_class_name);
  take(retries, other.retries);
  take(retry_delay, other.retry_delay);
  take(checkpoint, other.checkpoint);
  take(deadline, other.deadline);
  take(timeout, other.timeout);
  take(max_concurrent, other.max_concurrent);
}

void hand_down_to_pods(Workload& workload) {
  for (JobForm& form : workload.forms) {
    for (Role& role : form.roles) {
      PodTemplate& pod = role.pod;
      pod.name_space = workload.name_space;
      pod.labels.insert(workload.labels.begin(), workload.labels.end());
      pod.annotations.insert(workload.annotations.begin(), workload.annotations.end());
      if (pod.priority_class_name.empty()) {
        pod.priority_class_name = workload.policy.priority_class_name.value_or("");
      }
      const auto queue = pod.annotations.find("scheduling.volcano.sh/queue-name");
      if (queue != pod.annotations.end() && !workload.policy.queue)
        workload.policy.queue = queue->second;
    }
  }
}

}  // namespace muster
