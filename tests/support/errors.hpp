#pragma once

#include <string>

#include "base/diagnostics.hpp"

namespace muster::test {

// The message of the InputError that `action` throws.
template <typename Action>
std::string error_of(Action action) {
  try {
    static_cast<void>(action());
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace muster::test
