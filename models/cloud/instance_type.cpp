#include "models/cloud/instance_type.hpp"

#include <algorithm>

#include "base/maps.hpp"

namespace muster {
namespace {

constexpr std::string_view kDigits = "0123456789";

int pod_limit(const InstanceType& type, bool managed) {
  const int pods = type.max_pods.value_or(type.provider == Provider::kAzure ? 250 : 110);
  if (!managed || type.provider != Provider::kAws) return pods;
  return std::min(pods, type.cores < 30 ? 110 : 250);
}

}  // namespace

Provider provider_of_type(std::string_view name) {
  if (name.starts_with("Standard_")) return Provider::kAzure;
  if (name.find('.') != std::string_view::npos) return Provider::kAws;
  return name.find('-') != std::string_view::npos ? Provider::kGcp : Provider::kNone;
}

ResourceList InstanceType::capacity() const {
  ResourceList list = {
      {std::string(kCpuName), Quantity::whole(cores)},
      {std::string(kMemoryName), Quantity::whole(usable_memory(provider, memory_bytes, arm))}};
  if (gpus > 0) list.emplace(kGpuName, Quantity::whole(gpus));
  return list;
}

ResourceList InstanceType::allocatable(bool managed) const {
  ResourceList list = capacity();
  merge_into(list, allocatable_of(provider, {cores, usable_memory(provider, memory_bytes, arm),
                                             pod_limit(*this, managed)}));
  merge_into(list, stated_allocatable);
  return list;
}

Labels InstanceType::labels() const {
  Labels labels = {{std::string(kInstanceTypeLabel), name},
                   {"kubernetes.io/arch", arm ? "arm64" : "amd64"},
                   {"kubernetes.io/os", "linux"}};
  if (gpus == 0) return labels;
  if (provider == Provider::kAzure) labels["kubernetes.azure.com/accelerator"] = "nvidia";
  if (provider == Provider::kGcp && !gpu_name.empty())
    labels["cloud.google.com/gke-accelerator"] = gpu_name;
  return labels;
}

Labels InstanceType::karpenter_labels() const {
  if (provider != Provider::kAws) return {};
  const std::size_t dot = std::min(name.find('.'), name.size());
  const std::string family = name.substr(0, dot);
  const std::size_t digit = std::min(family.find_first_of(kDigits), family.size());
  Labels labels;
  const auto add = [&](const std::string& key, const std::string& value) {
    if (!value.empty()) labels["karpenter.k8s.aws/instance-" + key] = value;
  };
  add("family", family);
  add("size", name.substr(std::min(dot + 1, name.size())));
  add("category", family.substr(0, std::min(digit, family.find('-'))));
  add("generation", family.substr(digit, family.find_first_not_of(kDigits, digit) - digit));
  add("cpu", std::to_string(cores));
  add("memory", std::to_string(memory_bytes >> 20));
  if (gpus == 0) return labels;
  add("gpu-count", std::to_string(gpus));
  add("gpu-name", gpu_name);
  add("gpu-manufacturer", "nvidia");
  return labels;
}

}  // namespace muster
