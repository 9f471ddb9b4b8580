#include "models/pod.hpp"

namespace muster {
namespace {

ResourceList requests_of(const Container& container, const ResourceList& defaults) {
  ResourceList requests = container.requests;
  requests.insert(container.limits.begin(), container.limits.end());
  requests.insert(defaults.begin(), defaults.end());
  return requests;
}

}  // namespace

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
  add_to(running, pod.overhead);
  return running;
}

}  // namespace muster
