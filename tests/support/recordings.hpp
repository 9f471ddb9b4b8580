#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace muster::test {

// The cases of one file in tests/recordings.
inline std::vector<nlohmann::json> recordings(const std::string& name) {
  std::ifstream file(in_source_tree("tests/recordings/" + name));
  std::vector<nlohmann::json> cases;
  for (std::string line; std::getline(file, line);) cases.push_back(nlohmann::json::parse(line));
  return cases;
}

}  // namespace muster::test
