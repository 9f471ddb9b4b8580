#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "base/diagnostics.hpp"
#include "models/kube/pod.hpp"

namespace muster {

// The setting that a value came from.
struct SettingSource {
  std::string setting;
  Origin origin;

  // The setting and its place, such as "priorityClassName (a.yaml:12)".
  [[nodiscard]] std::string text() const;
};

// One field of a pod that affects its placement.
struct PlacementField {
  enum class Kind : std::uint8_t {
    kRequest,
    kToleration,
    kNodeSelector,
    kAffinity,
    kScheduler,
    kPriorityClass,
  };

  Kind kind = Kind::kRequest;
  // The resource, the toleration, the selector's key or the affinity's term.
  std::string subject;

  auto operator<=>(const PlacementField&) const = default;
};

// Records which setting gave a pod each field that affects its placement. A pod builder calls
// `credit` after each of its steps, and whatever that step changed is attributed to the given
// source.
class Provenance {
 public:
  struct Entry {
    std::string value;
    SettingSource source;
  };
  using Entries = std::map<PlacementField, Entry>;

  void credit(const PodTemplate& pod, const SettingSource& source);
  // For a step that merged another pod in: what came from there keeps the source that it had.
  void credit(const PodTemplate& pod, const Provenance& layer, const SettingSource& otherwise);
  // Replaces the source of one field with a more exact one, if the pod has the field.
  void pinpoint(const PlacementField& fact, SettingSource source);

  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] SettingSource source_of(const PlacementField& fact) const;

 private:
  Entries entries_;
};

// A pod, with the settings that its fields came from.
struct TracedPod {
  PodTemplate pod;
  Provenance provenance;

  void credit(const SettingSource& source) { provenance.credit(pod, source); }
};

}  // namespace muster
