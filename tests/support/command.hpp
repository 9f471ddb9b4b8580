#pragma once

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "cli/command_line.hpp"

namespace muster::test {

struct Reply {
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

// Runs a command line as the program would.
inline Reply call(std::vector<std::string> arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const ExitStatus status = execute(std::move(arguments), {&out, &err});
  return {static_cast<int>(status), out.str(), err.str()};
}

}  // namespace muster::test
