#pragma once

#include <string>
#include <vector>

#include "scheduler/core/topology/domain_tree.hpp"

namespace muster {

// Some of a job's pods, which their scheduler starts only if they all fit in one domain.
struct DomainRequirement {
  struct Pods {
    ClassId cls{};
    int count = 0;
  };

  DomainTree tree;
  // The domain may be of this tier or a lower one.
  int tier = 1;
  // The tier in the user's words, to follow "one": "example.com/rack" or "HyperNode of tier 1".
  std::string level;
  std::vector<Pods> pods;
  // How many such sets of pods the job has, as with slices. They may share a domain.
  int sets = 1;
  // The annotation or field that asks for it, for messages.
  std::string setting;
};

}  // namespace muster
