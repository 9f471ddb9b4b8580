#pragma once

#include <filesystem>
#include <list>
#include <ostream>
#include <set>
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
  // A glob pattern that its first line must match too. Empty: any.
  std::string_view first_line;
};

inline constexpr ResultFile kSummaryFile{"summary.json",
                                         "{\n  \"apiVersion\": \"muster/v1\",\n  \"kind\": \""};
inline constexpr ResultFile kJobsFile{"jobs.csv", "job,workload,namespace,queue,pods,result,"};
inline constexpr ResultFile kPodsFile{"pods.csv", "pod,job,workload,role,attempt,node,"};
inline constexpr ResultFile kEventsFile{"events.jsonl", R"({"time":)", &kJobsFile,
                                        R"({"time":*,"event":"*[A-Z]*","*)"};
inline constexpr ResultFile kReportFile{"report.html", "<!doctype html>\n<!-- Written by muster"};
inline constexpr ResultFile kPlanFile{"plan.yaml",
                                      "# Written by muster plan, and replaced by the next.\n"};

inline constexpr std::string_view kJournalName = "trials.journal";
// How the trial journals of this version begin.
[[nodiscard]] std::string_view journal_opening();

// A set of result files that appear whole or not at all. They are written under hidden names, and
// take their own on commit(). Without a commit, nothing is left: not even a folder that this made.
// `inputs` are the files that the command's inputs lead to, which are never replaced or removed.
// Failures throw InputError, those of its streams too.
class OutputFolder {
 public:
  // Refuses if an input, or a file that muster did not write, stands where this one would go.
  static void check(const std::filesystem::path& folder, const ResultFile& file,
                    const std::set<std::string>& inputs);
  // Refuses a folder that is one of the inputs, as its summary.json would be an input next time.
  static void check_apart(const std::filesystem::path& folder,
                          const std::vector<std::string>& inputs);

  OutputFolder(std::filesystem::path folder, std::set<std::string> inputs);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  // The stream lives as long as the folder.
  [[nodiscard]] std::ostream& open(const ResultFile& file);
  // Also removes what earlier answers left, but no file that a running muster holds.
  void commit();

 private:
  class StagedFile;

  void remove_new_folders();
  // The files of earlier answers that this one does not replace.
  [[nodiscard]] std::vector<std::filesystem::path> stale_results() const;
  // The journal of a finished search, and the hidden files of any command.
  [[nodiscard]] std::vector<std::filesystem::path> working_files() const;

  std::filesystem::path folder_;
  std::set<std::string> inputs_;
  // The innermost first.
  std::vector<std::filesystem::path> made_;
  std::list<StagedFile> staged_;
};

}  // namespace muster
