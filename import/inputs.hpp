#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "document/files.hpp"
#include "document/value.hpp"
#include "import/borrowing.hpp"
#include "import/override.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// The parsed inputs, from which a Scenario can be derived for any set of overrides.
// Everything here throws InputError. `on_read` is told of each file that a call reads.
class Inputs {
 public:
  // Each path is a file, a folder or "-".
  static Inputs read(const std::vector<std::string>& paths, const ReadObserver& on_read = {},
                     ReadFor purpose = ReadFor::kSimulation);
  // From YAML that is already in memory. `name` stands for its file.
  static Inputs parse(std::string yaml, const std::string& name);
  // One for each Scenario among the paths. The files that hold none belong to them all.
  static std::vector<Inputs> read_each(const std::vector<std::string>& paths,
                                       const ReadObserver& on_read = {});

  // Applies `common` and then `change`. The caller chooses the Inputs by `change.scenario`.
  [[nodiscard]] Scenario scenario(std::span<const Override> common = {},
                                  const VariantChange& change = {},
                                  const ReadObserver& on_read = {}) const;
  // The same in two steps, so that in between the base of `check` can borrow the new side's
  // cluster.
  [[nodiscard]] LoadedDocuments side(std::span<const Override> overrides = {}) const;
  [[nodiscard]] Scenario scenario_of(const LoadedDocuments& side) const;
  // The Scenario document as the overrides leave it.
  [[nodiscard]] Value settings(std::span<const Override> overrides = {}) const;
  // Changes with the inputs and with the files that they name, but not with their comments.
  [[nodiscard]] std::uint64_t fingerprint(std::span<const Override> overrides = {}) const;

  // Where the Scenario is written. If one Scenario extends another, this is the one that extends.
  [[nodiscard]] Origin origin() const { return origin_.source ? origin_ : first_; }
  [[nodiscard]] bool has_read(const std::string& path) const;

 private:
  void add_path(const std::string& path, const Origin& named_at, const ReadObserver& on_read);
  void add_file(const std::string& file, const Origin& named_at, const ReadObserver& on_read);
  // Under `check`, records a file or a document that cannot be read. Otherwise it throws `error`.
  void leave_out(const InputError& error, const Origin& origin, std::uint64_t fingerprint);
  void add_document(Value document, const ReadObserver& on_read,
                    const std::string& implied_kind = "");
  void add_scenario(Value document, const ReadObserver& on_read);
  void replace_objects(const NamedFile& file, const ReadObserver& on_read);
  // With the objects that `document` names and the overrides change. Nothing if there are none.
  [[nodiscard]] std::optional<Inputs> with_named_objects(const Value& document,
                                                         std::span<const Override> overrides,
                                                         std::span<const NamedFile> replacing,
                                                         const ReadObserver& on_read) const;
  void report_unread(Scenario& scenario) const;

  ReadFor purpose_ = ReadFor::kSimulation;
  Origin first_;
  Origin origin_;
  std::optional<Value> scenario_;
  // What the Scenarios that extend `scenario_` set.
  std::vector<Override> extensions_;
  std::vector<Value> objects_;
  // The files that have been read, so that one which is both given and included counts once.
  std::set<std::string> files_;
  std::set<std::string> empty_files_;
  std::vector<std::pair<LeftOutJob, InputError>> unreadable_;
  // A YAML file from each subfolder of the folders that were given.
  std::set<std::string> files_below_;
};

}  // namespace muster
