#pragma once

#include <ostream>

#include "sim/engine/events.hpp"

namespace muster {

// jobs.csv: a row for each job, as it ends.
class JobLog final : public Observer {
 public:
  JobLog(std::ostream& out, const CompiledScenario& compiled);
  void observe(Millis now, const Event& event) override;

 private:
  std::ostream* out_;
  const CompiledScenario* compiled_;
};

// pods.csv: a row for each placement, as its room is released.
class PodLog final : public Observer {
 public:
  PodLog(std::ostream& out, const CompiledScenario& compiled);
  void observe(Millis now, const Event& event) override;

 private:
  std::ostream* out_;
  const CompiledScenario* compiled_;
};

}  // namespace muster
