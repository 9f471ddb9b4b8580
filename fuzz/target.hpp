#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/diagnostics.hpp"

namespace muster::fuzz {

// Each fuzz target defines this function.
void read(const std::string& text, const Origin& file);

// A refusal is a good answer. Any other exception, a crash or a hang is a finding.
template <typename Read>
void may_refuse(Read attempt) {
  try {
    static_cast<void>(attempt());
  } catch (const InputError&) {
    return;
  }
}

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace muster::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto file = muster::Origin::of("input");
  muster::fuzz::may_refuse([&] { muster::fuzz::read({data, data + size}, file); });
  return 0;
}
