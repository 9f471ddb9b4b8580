#include "models/job/workload.hpp"

#include <algorithm>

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
  take(initializer_runtime, other.initializer_runtime);
  take(service, other.service);
  take(span_slowdown, other.span_slowdown);
}

std::string Workload::label(std::string_view key) const {
  if (const auto own = own_labels.find(key); own != own_labels.end()) return own->second;
  for (const Role& role : templates.front().roles) {
    if (std::string value = role.pod.annotation_or_label(key); !value.empty()) return value;
  }
  return "";
}

void Workload::override_policy(const JobPolicy& given) {
  policy.override_with(given);
  if (!given.retries) return;
  for (JobTemplate& job_template : templates) job_template.retry.system_retries.reset();
}

int Workload::retries_after_loss() const {
  return templates.front().retry.system_retries.value_or(policy.retries.value_or(0));
}

Millis Workload::delay_after(int failures) const {
  constexpr Millis kLongestBackOff = 10 * kMinute;
  constexpr int kMostDoublings = 16;
  const Millis delay = policy.retry_delay.value_or(0);
  switch (templates.front().retry.growth) {
    case RetryRule::Growth::kLinear:
      return std::min(delay * failures, kLongestDuration);
    case RetryRule::Growth::kDoubling:
      return std::min(delay << std::clamp(failures - 1, 0, kMostDoublings),
                      std::max(delay, kLongestBackOff));
    case RetryRule::Growth::kNone:
      break;
  }
  return delay;
}

bool Workload::falls_back_after(int failures) const {
  const int after = templates.front().retry.fall_back_after;
  if (after == 0 || failures == 0) return false;
  const int threshold = after > 0 ? after : retries_after_loss() + 1 + after;
  return threshold >= 0 && failures >= threshold;
}

std::string qualified_name_of(const Workload& workload) {
  return workload.name_space + "/" + workload.name.substr(workload.name.rfind('/') + 1);
}

void hand_down_to_pods(Workload& workload) {
  for (JobTemplate& job_template : workload.templates) {
    for (Role& role : job_template.roles) {
      PodTemplate& pod = role.pod;
      pod.name_space = workload.name_space;
      pod.labels.insert(workload.labels.begin(), workload.labels.end());
      pod.annotations.insert(workload.annotations.begin(), workload.annotations.end());
      if (pod.priority_class_name.empty()) {
        pod.priority_class_name = workload.policy.priority_class_name.value_or("");
        if (!pod.priority_class_name.empty()) role.credit({"priorityClassName", workload.origin});
      }
    }
  }
}

}  // namespace muster
