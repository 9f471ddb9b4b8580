#include "models/kube/pod.hpp"
#include "base/maps.hpp"

#include <algorithm>

namespace muster {
namespace {

ResourceList requests_of(const Container& container, const ResourceList& defaults) {
  ResourceList requests = container.requests;
  requests.insert(container.limits.begin(), container.limits.end());
  requests.insert(defaults.begin(), defaults.end());
  return requests;
}

}  // namespace

const VolumeTopology* NodeConstraints::volume_out_of_reach(const std::string& node_name,
                                                           const Labels& labels) const {
  const VolumeTopology* first = nullptr;
  for (const VolumeTopology& each : volumes) {
    if ((first == nullptr || each.check < first->check) && !each.allows(node_name, labels))
      first = &each;
  }
  return first;
}

std::string PodTemplate::annotation_or_label(std::string_view key) const {
  for (const Labels* map : {&annotations, &labels}) {
    if (const auto found = map->find(key); found != map->end()) return found->second;
  }
  return "";
}

Container& PodTemplate::main_container() {
  if (containers.empty()) containers.push_back({.name = "main"});
  return containers.front();
}

ResourceList requests_of(const PodTemplate& pod, const ResourceList& defaults) {
  ResourceList running;
  ResourceList peak;
  for (const Container& init : pod.init_containers) {
    ResourceList step = requests_of(init, defaults);
    add_to(step, running);
    raise_to(peak, step);
    if (init.sidecar) running = step;
  }
  for (const Container& each : pod.containers) add_to(running, requests_of(each, defaults));
  raise_to(running, peak);
  running.insert(pod.own_limits.begin(), pod.own_limits.end());
  merge_into(running, pod.own_requests);
  add_to(running, pod.overhead);
  add_to(running, pod.devices.demand.requests);
  return running;
}

bool has_device(const ResourceList& requests) {
  return std::ranges::any_of(requests, [](const auto& each) {
    return (each.first.find('/') != std::string::npos || is_claimed_device(each.first)) &&
           !each.second.is_zero();
  });
}

ResourceList container_requests(const PodTemplate& pod) {
  return requests_of(PodTemplate{.containers = pod.containers});
}

ResourceList limits_of(const PodTemplate& pod) {
  PodTemplate bare{.containers = pod.containers, .init_containers = pod.init_containers};
  for (auto* list : {&bare.containers, &bare.init_containers}) {
    for (Container& each : *list) each.requests.clear();
  }
  ResourceList limits = requests_of(bare);
  merge_into(limits, pod.own_limits);
  for (auto& [resource, limit] : limits) limit += amount_of(pod.overhead, resource);
  return limits;
}

void bind_container_ports(PodTemplate& pod) {
  if (!pod.host_network) return;
  const auto bind = [&](const Container& container) {
    for (const ContainerPort& port : container.ports) {
      const auto is_same = [&](const HostPort& each) {
        return each.port == port.number && each.protocol == port.protocol;
      };
      if (port.number > 0 && std::ranges::none_of(pod.host_ports, is_same))
        pod.host_ports.push_back({port.number, port.protocol});
    }
  };
  for (const Container& container : pod.containers) bind(container);
  for (const Container& container : pod.init_containers) {
    if (container.sidecar) bind(container);
  }
}

void add_default_port(PodTemplate& pod, const ContainerPort& port, std::string_view container) {
  if (!pod.host_network) return;
  const auto named = std::ranges::find(pod.containers, container, &Container::name);
  std::vector<ContainerPort>& ports =
      (container.empty() || named == pod.containers.end() ? pod.main_container() : *named).ports;
  if (std::ranges::count(ports, port.name, &ContainerPort::name) == 0) ports.push_back(port);
  bind_container_ports(pod);
}

}  // namespace muster
