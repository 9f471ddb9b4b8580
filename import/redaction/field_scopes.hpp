#pragma once

#include <cstdint>
#include <string>

namespace muster {

// The kind of place in the inputs that a key leads to, as far as showing its value goes.
enum class Scope : std::uint8_t {
  // Not read, and so not shown.
  kUnread,
  // Read, with all that is in it.
  kRead,
  // muster's own keys. It refuses any that it does not read.
  kScenario,
  // Another program's fields, of which only those that are listed are read.
  kFields,
  // Collections of those two, whose entries a path reaches by a name of the user's.
  kScenarioEntries,
  kFieldEntries,
  // A map from paths to their values.
  kSettings,
  // Each is a file's name, or else holds what the file would.
  kManifest,
  kFlyteConfig,
  // Flyte's sections lie at any depth in it.
  kHelmValues,
  // A ConfigMap's data, and the YAML texts in it.
  kFiles,
  kSchedulerFile,
  kFlyteFile,
  kPluginArguments,
  kAnnotations,
  kTaskGroups,
  // A workload's `spark`, which may be a command line by itself.
  kSpark,
  kSparkConf,
  kSubmitLine,
};

// Where `key` leads from a map in `scope`. A new field that a reader looks at must be listed here.
[[nodiscard]] Scope scope_below(Scope scope, const std::string& key);
// Where an entry of a list in `scope` lies.
[[nodiscard]] Scope scope_of_entry(Scope scope);

}  // namespace muster
