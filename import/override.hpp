#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/path.hpp"
#include "document/value.hpp"
#include "models/scenario/experiment.hpp"

namespace muster {

// A change to the inputs: `value` replaces what is at `path`, and a null deletes it.
struct Override {
  Path path;
  Value value;

  // Reads the argument of --set: PATH=VALUE, with the value in YAML.
  static Override parse(std::string_view text);
  static Override of(const Setting& setting);

  // Whether the path begins with `objects`, and so leads past the Scenario.
  [[nodiscard]] bool concerns_objects() const;

  // Each throws InputError if the path's parent does not exist.
  void apply_to_scenario(Value& scenario) const;
  void apply_to_objects(std::vector<Value>& objects) const;
};

// As "--set PATH". It stops short of a value that was joined to the path with no = sign.
[[nodiscard]] Origin origin_of_flag(const std::string& flag, std::string_view path);

// The two sides of a flag's argument PATH=VALUE. Throws InputError if there is no value.
[[nodiscard]] std::pair<std::string, std::string> split_assignment(std::string_view text,
                                                                   const std::string& flag);

}  // namespace muster
