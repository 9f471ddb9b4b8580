#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "formats/override.hpp"
#include "formats/value.hpp"
#include "models/scenario.hpp"

namespace muster {

// The parsed inputs, from which a Scenario can be derived for any set of overrides.
// Everything here throws InputError.
class Inputs {
 public:
  // Each is a file, a folder or "-".
  static Inputs read(const std::vector<std::string>& paths);
  // From YAML that is already in memory. `name` stands for its file.
  static Inputs parse(std::string yaml, const std::string& name);

  [[nodiscard]] Scenario scenario(std::span<const Override> overrides = {}) const;

 private:
  void add_path(const std::string& path, const Origin& named_at);
  void add_document(Value document, const std::string& implied_kind = "");

  Origin first_;
  std::optional<Value> scenario_;
  std::vector<Value> objects_;
  // So that a file which is both given and included counts once.
  std::set<std::string> files_;
};

}  // namespace muster
