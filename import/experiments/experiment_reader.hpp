#pragma once

#include <vector>

#include "base/path.hpp"
#include "document/value.hpp"
#include "models/scenario/experiment.hpp"

// The keys of a Scenario that ask about many runs. Everything here throws InputError.
namespace muster {

// From a map of paths to values.
[[nodiscard]] std::vector<Setting> as_settings(const Value& value);
// From a path or a list of them.
[[nodiscard]] std::vector<NamedFile> as_files(const Value& value);

[[nodiscard]] std::vector<Variant> read_variants(const Value& document);
[[nodiscard]] PlanRequest read_plan(const Value& document);
[[nodiscard]] double read_growth(const Value& document);

// Removes `queue`, `labels`, `gangSize` and `gpus` from each objective, and gives the steps that
// they put before its metric. See JobSlice.
[[nodiscard]] std::vector<Path> take_objective_slices(Value& document);

}  // namespace muster
