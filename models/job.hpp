#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/pod.hpp"

namespace muster {

// Identical pods with one part in a job.
struct Role {
  std::string name;
  int replicas = 1;
  PodTemplate pod;
  // A leader, such as Spark's driver, does no work itself. The other roles exist only once it runs,
  // and its loss fails the attempt.
  bool leads = false;
  // How a request was derived, by resource: "4505Mi = 4096 heap + 409 overhead (a.yaml:12)".
  std::map<std::string, std::string> derivations;
};

// How a job comes by its PodGroup, under a scheduler that has them.
enum class Grouping : std::uint8_t {
  // It has none of its own, so the scheduler's controller makes one for its first pod.
  kAutomatic,
  // It brings one with `minMember` 1, as Spark must.
  kDeclared,
  // A Volcano Job: the group covers the minimum, and pods are created only once it is admitted.
  kWholeMinimum,
};

// The shape of a job: its pods, and how their losses affect it.
struct JobForm {
  std::vector<Role> roles;
  // The workers that must run for the job to progress.
  int min_workers = 1;
  // Whether falling below that fails the attempt, or only pauses it.
  bool shortfall_fails = true;
  // A lost worker takes with it what it did in this last stretch of time.
  Millis rework_window = 0;

  Grouping grouping = Grouping::kAutomatic;
  // For a declared group: the resources whose minimum is stated, and those summed over all pods.
  ResourceList stated_minimum;
  enum class Summed : std::uint8_t { kNone, kCpuAndMemory, kAll } summed = Summed::kNone;

  [[nodiscard]] int workers() const;
  [[nodiscard]] int pods() const;
};

}  // namespace muster
