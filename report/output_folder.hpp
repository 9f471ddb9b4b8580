#pragma once

#include <filesystem>
#include <list>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace muster {

// A file of --out.
struct ResultFile {
  std::string_view name;
  // How it begins whenever muster writes it, which tells it from a user's file of that name.
  std::string_view opening;
  // For an opening that other programs write too: a file of muster's that must lie beside it.
  const ResultFile* witness = nullptr;
};

inline constexpr ResultFile kSummaryFile{"summary.json",
                                         "{\n  \"apiVersion\": \"muster/v1\",\n  \"kind\": \""};
inline constexpr ResultFile kJobsFile{"jobs.csv", "job,workload,namespace,queue,pods,result,"};
inline constexpr ResultFile kPodsFile{"pods.csv", "pod,job,workload,role,attempt,node,"};
inline constexpr ResultFile kEventsFile{"events.jsonl", R"({"time":)", &kJobsFile};
inline constexpr ResultFile kReportFile{"report.html", "<!doctype html>\n<!-- Written by muster"};
inline constexpr ResultFile kPlanFile{"plan.yaml",
                                      "# Written by muster plan, and replaced by the next.\n"};

// A set of result files that appear whole or not at all. They are written under hidden names, and
// take their own on commit(). Without a commit, nothing is left: not even a folder that this made.
// Failures throw InputError, those of its streams too.
class OutputFolder {
 public:
  // Refuses if a file that muster did not write stands where this one would go.
  static void check(const std::filesystem::path& folder, const ResultFile& file);
  // Refuses a folder that is one of the inputs, as its summary.json would be an input next time.
  static void check_apart(const std::filesystem::path& folder,
                          const std::vector<std::string>& inputs);

  explicit OutputFolder(std::filesystem::path folder);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  // The stream lives as long as the folder.
  [[nodiscard]] std::ostream& open(const ResultFile& file);
  // On commit, removes the file if an earlier answer left it.
  void withdraw(const ResultFile& file) { withdrawn_.push_back(file); }
  void commit();

 private:
  class Draft;

  void remove_new_folders();

  std::filesystem::path folder_;
  // The innermost first.
  std::vector<std::filesystem::path> made_;
  std::list<Draft> drafts_;
  std::vector<ResultFile> withdrawn_;
};

}  // namespace muster
