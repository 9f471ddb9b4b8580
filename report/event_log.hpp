#pragma once

#include <ostream>

#include "sim/events.hpp"

namespace muster {

// events.jsonl: one JSON object a line, in the order in which things happened.
class EventLog final : public Observer {
 public:
  EventLog(std::ostream& out, const Blueprint& blueprint) : out_(&out), blueprint_(&blueprint) {}
  void observe(Millis now, const Event& event) override;

 private:
  std::ostream* out_;
  const Blueprint* blueprint_;
};

}  // namespace muster
