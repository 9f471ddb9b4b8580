#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "base/diagnostics.hpp"
#include "models/kube/pod.hpp"

namespace muster {

// The setting that a value came from.
struct Source {
  std::string setting;
  Origin origin;

  // The setting and its place, such as "priorityClassName (a.yaml:12)".
  [[nodiscard]] std::string text() const;
};

// One field of a pod that affects its placement.
struct Fact {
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

  auto operator<=>(const Fact&) const = default;
};

// Records which setting gave a pod each field that affects its placement. A pod builder calls
// `credit` after each of its steps, and whatever that step changed is attributed to the given
// source.
class Provenance {
 public:
  struct Entry {
    std::string value;
    Source source;
  };
  using Entries = std::map<Fact, Entry>;

  void credit(const PodTemplate& pod, const Source& source);
  // For a step that merged another pod in: what came from there keeps the source that it had.
  void credit(const PodTemplate& pod, const Provenance& layer, const Source& otherwise);
  // Replaces the source of one field with a more exact one, if the pod has the field.
  void pinpoint(const Fact& fact, Source source);

  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] Source source_of(const Fact& fact) const;

 private:
  Entries entries_;
};

// A pod, with the settings that its fields came from.
struct TracedPod {
  PodTemplate pod;
  Provenance provenance;

  void credit(const Source& source) { provenance.credit(pod, source); }
};

}  // namespace muster
