#pragma once

#include <set>
#include <string>

#include "document/files.hpp"

namespace muster {

// The files that a command's inputs lead to, which --out must not overwrite.
class InputFiles {
 public:
  // Adds each file that is read with the observer. This object must outlive the observer.
  [[nodiscard]] ReadObserver observer();
  // Adds the files that the texts in `settings` name. This finds the files that are never read:
  // those of a variant that is not run, or of a setting that is overridden.
  void add_named_in(const Value& settings);

  // The paths as they were spelt, so several may lead to one file.
  [[nodiscard]] const std::set<std::string>& paths() const { return paths_; }

 private:
  std::set<std::string> paths_;
};

}  // namespace muster
