#pragma once

#include <deque>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace muster {

// A set of result files that appear whole or not at all. They are written under hidden names, and
// take their own on commit(). Without a commit, nothing is left: not even a folder that this made.
// Failures throw InputError.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path folder);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  // The stream lives as long as the folder.
  [[nodiscard]] std::ostream& open(const std::string& name);
  void commit();

 private:
  struct File {
    std::filesystem::path path;
    std::filesystem::path draft;
    std::ofstream stream;
  };

  std::filesystem::path folder_;
  // The innermost first.
  std::vector<std::filesystem::path> made_;
  std::deque<File> files_;
};

}  // namespace muster
