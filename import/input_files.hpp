#pragma once

#include <set>
#include <string>

#include "document/files.hpp"

namespace muster {

// The files that a command's inputs lead to, which --out must leave alone. While one exists, it
// notes every file that its thread reads.
class InputFiles {
 public:
  // Adds the files that the texts in `settings` name. Those of a variant that is not run, or of a
  // setting that is overridden, are never read.
  void add_named_in(const Value& settings);

  // As they were spelt, so several may lead to one file.
  [[nodiscard]] const std::set<std::string>& paths() const { return paths_; }

 private:
  std::set<std::string> paths_;
  ReadWatch watch_{[this](const std::string& path, std::string_view /*bytes*/) {
    paths_.insert(path == kStandardInput ? "/dev/stdin" : path);
  }};
};

}  // namespace muster
