#pragma once

#include <ostream>

#include "sim/engine/events.hpp"

namespace muster {

// events.jsonl: one JSON object a line, in the order in which things happened.
class EventLog final : public Observer {
 public:
  EventLog(std::ostream& out, const CompiledScenario& compiled)
      : out_(&out), compiled_(&compiled) {}
  void observe(Millis now, const Event& event) override;

 private:
  std::ostream* out_;
  const CompiledScenario* compiled_;
};

}  // namespace muster
