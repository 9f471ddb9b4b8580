#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace muster::test {

// A folder that exists for as long as this does.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] std::string path(const std::string& name = "") const { return root_ / name; }
  // Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes);
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> list(const std::string& name = "") const;

 private:
  std::filesystem::path root_;
};

[[nodiscard]] std::string in_source_tree(const std::string& path);
[[nodiscard]] std::string contents_of(const std::string& path);

}  // namespace muster::test
