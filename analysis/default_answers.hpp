#pragma once

#include "analysis/check/scheduler_renderer.hpp"
#include "analysis/explain/scheduler_explainer.hpp"
#include "import/init/scheduler_initializer.hpp"
#include "import/objects/scheduler_reader.hpp"

namespace muster {

// For a scheduler that has nothing to add to what muster says of every scheduler.
template <typename Answers>
[[nodiscard]] const Answers& nothing_to_add() {
  static const Answers instance;
  return instance;
}

}  // namespace muster
