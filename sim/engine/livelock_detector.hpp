#pragma once

#include <string>

#include "sim/engine/world.hpp"

namespace muster {

// Watches an instant that does not end, to report what keeps repeating in it.
class LivelockDetector final : public Observer {
 public:
  explicit LivelockDetector(const RunState& world) : world_(&world) {}

  void observe(Millis now, const Event& event) override;
  [[nodiscard]] InputError error() const;

 private:
  // Later values are deeper causes: a lost pod fails an attempt, and a lost node takes its pods.
  enum class Evidence : std::uint8_t { kNone, kAttempt, kPod, kNode };

  struct Cause {
    Evidence evidence = Evidence::kNone;
    Origin origin;
    std::string what;
    std::string remedy;
  };

  [[nodiscard]] Cause cause_of(const event::PodLost& lost) const;
  void note(Cause cause);

  const RunState* world_;
  Cause cause_;
};

}  // namespace muster
