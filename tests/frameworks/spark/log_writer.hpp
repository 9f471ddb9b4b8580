#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace muster::test {

// Writes an event log as Spark would. Times are seconds from the application's start.
class LogWriter {
 public:
  struct Stage {
    int id;
    int submitted;
    int completed;
    std::vector<int> tasks;
    std::vector<int> parents;
  };

  explicit LogWriter(const nlohmann::json& conf, const std::string& name = "app", int began = 0)
      : began_(1'700'000'000 + began) {
    add("EnvironmentUpdate", {{"Spark Properties", conf}});
    add("ApplicationStart", {{"App Name", name}, {"User", "u"}, {"Timestamp", at(0)}});
  }

  LogWriter& add(const std::string& event, nlohmann::json fields) {
    fields["Event"] = "SparkListener" + event;
    text_ += fields.dump() + "\n";
    return *this;
  }

  LogWriter& task(int stage, int index, int launched, int time, const std::string& reason) {
    return add("TaskEnd", {{"Stage ID", stage},
                           {"Task End Reason", {{"Reason", reason}}},
                           {"Task Info",
                            {{"Index", index},
                             {"Launch Time", at(launched)},
                             {"Finish Time", at(launched + time)}}}});
  }

  LogWriter& stage(const Stage& stage) {
    int index = 0;
    for (const int time : stage.tasks) task(stage.id, index++, stage.submitted, time, "Success");
    nlohmann::json info = info_of(stage.id, stage.id);
    info.update({{"Parent IDs", stage.parents},
                 {"Submission Time", at(stage.submitted)},
                 {"Completion Time", at(stage.completed)}});
    return add("StageCompleted", {{"Stage Info", info}});
  }

  // A stage that a job skips, as `earlier` has written its shuffle.
  LogWriter& skipped(int id, int earlier) {
    return add("JobStart", {{"Stage Infos", nlohmann::json::array({info_of(id, earlier)})}});
  }

  [[nodiscard]] const std::string& unfinished() const { return text_; }
  [[nodiscard]] std::string end(int time) {
    return add("ApplicationEnd", {{"Timestamp", at(time)}}).text_;
  }

 private:
  static nlohmann::json info_of(int stage, int rdd) {
    return {{"Stage ID", stage}, {"RDD Info", nlohmann::json::array({{{"RDD ID", rdd}}})}};
  }
  [[nodiscard]] std::int64_t at(int seconds) const { return (began_ + seconds) * 1000; }

  std::int64_t began_;
  std::string text_;
};

}  // namespace muster::test
