#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/command.hpp"

namespace muster {

struct RunFlags {
  std::int64_t runs = 1;
  std::int64_t threads = 0;
  std::optional<std::string> out;
};

// `muster run`: what happens?
[[nodiscard]] ExitStatus run_command(const CommonFlags& common, const RunFlags& flags,
                                     const Console& console);

}  // namespace muster
