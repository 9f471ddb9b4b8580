// The readers of scenarios and Kubernetes objects. Start it from the files in scenarios/.
#include "fuzz/target.hpp"
#include "import/experiments/experiment_reader.hpp"
#include "import/inputs.hpp"

void muster::fuzz::read(const std::string& text, const Origin& file) {
  const Inputs inputs = Inputs::parse(text, file.text());
  may_refuse([&] { return read_plan(inputs.settings()); });
  static_cast<void>(inputs.scenario());
}
