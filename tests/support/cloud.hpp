#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace muster::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A line of `workloads`.
inline std::string job(const std::string& name, const std::string& settings, int replicas,
                       const std::string& requests, const std::string& more = "") {
  return "- {name: " + name + ", " + settings + ", " + gang(replicas, requests, more) + "}\n";
}

}  // namespace muster::test
