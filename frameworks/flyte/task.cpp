#include "frameworks/flyte/task.hpp"

namespace muster {

const std::map<std::string, std::vector<std::string>>& flyte_roles() {
  static const std::map<std::string, std::vector<std::string>> roles = {
      {"python", {"task"}},
      {"spark", {"driver", "executor"}},
      {"dask", {"runner", "scheduler", "worker"}},
      {"ray", {"head", "worker", "submitter"}},
      {"mpi", {"launcher", "worker"}},
      {"pytorch", {"master", "worker"}},
      {"tensorflow", {"chief", "ps", "worker", "evaluator"}}};
  return roles;
}

}  // namespace muster
