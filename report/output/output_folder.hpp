#pragma once

#include <filesystem>
#include <list>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace muster {

// A file that muster writes into the --out folder.
struct ResultFile {
  std::string_view name;
  // How the file begins whenever muster writes it, which tells it from a user's file of that name.
  std::string_view opening;
  // If other programs write the same opening too: another of muster's files that must be in the
  // folder.
  const ResultFile* companion = nullptr;
  // A glob pattern that the first line must match too. If empty, any line will do.
  std::string_view first_line;
};

inline constexpr ResultFile kSummaryFile{"summary.json",
                                         "{\n  \"apiVersion\": \"muster/v1\",\n  \"kind\": \""};
inline constexpr ResultFile kJobsFile{"jobs.csv", "job,workload,namespace,queue,pods,result,"};
inline constexpr ResultFile kPodsFile{"pods.csv", "pod,job,workload,role,attempt,node,"};
inline constexpr ResultFile kQueuesFile{"queues.csv", "from,to,queue,resource,quota,used,"};
inline constexpr ResultFile kEventsFile{"events.jsonl", R"({"time":)", &kJobsFile,
                                        R"({"time":*,"event":"*[A-Z]*","*)"};
inline constexpr ResultFile kReportFile{"report.html", "<!doctype html>\n<!-- Written by muster"};
inline constexpr ResultFile kPlanFile{"plan.yaml",
                                      "# Written by muster plan, and replaced by the next.\n"};

inline constexpr std::string_view kJournalName = "trials.journal";
// How the trial journals of this version begin.
[[nodiscard]] std::string_view journal_opening();

// A set of result files that appear completely or not at all. They are written under hidden names,
// and renamed on commit(). Without a commit nothing is left, not even a folder that this object
// created. `inputs` are the files that the command reads, which are never replaced or removed.
// Failures throw InputError, also when writing to a stream.
class OutputFolder {
 public:
  // Throws if an input, or a file that muster did not write, is at the path where `file` would go.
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
  // Publishes the files. Also removes what earlier commands left, except files that a running
  // muster has locked.
  void commit();

 private:
  class StagedFile;

  void remove_new_folders();
  // The result files of earlier commands that this one does not overwrite.
  [[nodiscard]] std::vector<std::filesystem::path> stale_results() const;
  // The journal of a finished search, and the hidden files of any command.
  [[nodiscard]] std::vector<std::filesystem::path> working_files() const;

  std::filesystem::path folder_;
  std::set<std::string> inputs_;
  // The folders that this object created, the innermost first.
  std::vector<std::filesystem::path> made_;
  std::list<StagedFile> staged_;
};

}  // namespace muster
