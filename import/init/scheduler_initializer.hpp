#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>
#include "document/yaml_node.hpp"
#include "import/init/cluster_dump.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// What `init` has found out by the time that it asks the schedulers.
struct InitFindings {
  const init::ClusterDump* dump;
  // The dump's objects, as they were read.
  const Scenario* known;
  // The workloads that `init` is about to write.
  std::span<const Workload> workloads;
};

// A scheduler's part in the scenario that `init` writes. The base class adds nothing.
class SchedulerInitializer {
 public:
  virtual ~SchedulerInitializer() = default;

  // Rewrites the dump's objects that name nodes, because the nodes of a pool have no names.
  virtual void replace_node_names(init::ClusterDump& /*dump*/) const {}
  // Each copies what muster reads, and no address or credential. The first returns nothing for an
  // object, and the second for a file of a ConfigMap, that is not this scheduler's.
  [[nodiscard]] virtual std::optional<YamlNode> copy_object(const Value& /*object*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::optional<YamlNode> copy_file(const Value& /*file*/) const {
    return std::nullopt;
  }
  // The plugins whose arguments are only weights, resource names and the like, and so may be
  // copied. Others take addresses and tokens. The names are glob patterns with spaces between them.
  [[nodiscard]] virtual std::string_view plain_plugins() const { return ""; }
  // Stand-ins for its objects that the workloads name and the dump lacks.
  [[nodiscard]] virtual std::vector<YamlNode> missing_objects(
      const InitFindings& /*findings*/) const {
    return {};
  }
  // A queue of that name with no limit, if the scheduler has queue objects.
  [[nodiscard]] virtual std::optional<YamlNode> plain_queue(const std::string& /*name*/) const {
    return std::nullopt;
  }
  // May change the scenario's `scheduler` entry, or comment on it. `is_guess` says that the
  // workloads come from an example or a trace, and so do not say where they go.
  virtual void advise(const InitFindings& /*findings*/, bool /*is_guess*/,
                      YamlNode& /*scheduler*/) const {}
};

}  // namespace muster
