#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "import/redaction/field_rules.hpp"

namespace muster {

// The scopes that belong to no framework.
namespace scopes {

// A field that muster does not read. Every value in it is replaced by the placeholder.
extern const RedactionScope kUnread;
// Read, with all that is in it.
extern const RedactionScope kRead;
// muster's own keys. It refuses any that it does not read.
extern const RedactionScope kScenario;
// Another program's fields, of which only those that are listed are read.
extern const RedactionScope kFields;
// The same, or in their place a constant of an API, such as Running or CrashLoopBackOff.
extern const RedactionScope kConstantOrFields;
// An object of Dynamic Resource Allocation, whose keys mean other things in other objects.
extern const RedactionScope kDeviceObject;
// A field that is shown if it is a timestamp.
extern const RedactionScope kTimestamp;
// Lists or maps of kScenario or kFields, whose entries a path reaches by a name that the user
// chose.
extern const RedactionScope kScenarioEntries;
extern const RedactionScope kFieldEntries;
// A map from paths to their values.
extern const RedactionScope kSettings;
// A file's name, or else the object that the file would hold.
extern const RedactionScope kManifest;
// A ConfigMap's data, and a scheduler's configuration as YAML text in it.
extern const RedactionScope kFiles;
extern const RedactionScope kSchedulerFile;
extern const RedactionScope kPluginArguments;
extern const RedactionScope kAnnotations;
// An annotation that lists task groups, which is JSON text.
extern const RedactionScope kTaskGroups;

}  // namespace scopes

// Functions for RedactionScope::below and RedactionScope::shown that many scopes share.
[[nodiscard]] const RedactionScope& nothing_is_read(const std::string& key);
[[nodiscard]] std::string show_nothing(const std::string& text, const std::string& placeholder);
[[nodiscard]] std::string show_all_but_credentials(const std::string& text,
                                                   const std::string& placeholder);

// Finds the scope of a key.
class ScopeTable {
 public:
  explicit ScopeTable(const std::vector<ScopedKeys>& rows);

  // Null if no row has the key.
  [[nodiscard]] const RedactionScope* find(std::string_view key) const;

 private:
  std::map<std::string, const RedactionScope*> scopes_;
};

}  // namespace muster
