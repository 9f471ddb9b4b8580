#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace muster::test {

// Writes an event log as Spark would. Times are seconds from the application's start.
class LogWriter {
 public:
  struct Stage {
    int id;
    double submitted;
    double completed;
    std::vector<double> tasks;
    std::vector<int> parents;
    // It writes a shuffle even if no stage of the log reads it.
    bool is_map = false;
    bool caches = false;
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

  LogWriter& task(int stage, int index, double launched, double time, const std::string& reason,
                  bool is_map = false) {
    return add("TaskEnd", {{"Stage ID", stage},
                           {"Task Type", is_map ? "ShuffleMapTask" : "ResultTask"},
                           {"Task End Reason", {{"Reason", reason}}},
                           {"Task Info",
                            {{"Index", index},
                             {"Launch Time", at(launched)},
                             {"Finish Time", at(launched + time)}}}});
  }

  LogWriter& stage(const Stage& stage) {
    int index = 0;
    for (const double time : stage.tasks)
      task(stage.id, index++, stage.submitted, time, "Success", stage.is_map);
    nlohmann::json info = info_of(stage.id, stage.id);
    info["RDD Info"][0]["Storage Level"] = {{"Use Memory", stage.caches}};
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
  [[nodiscard]] std::string end(double time) {
    return add("ApplicationEnd", {{"Timestamp", at(time)}}).text_;
  }

 private:
  static nlohmann::json info_of(int stage, int rdd) {
    return {{"Stage ID", stage}, {"RDD Info", nlohmann::json::array({{{"RDD ID", rdd}}})}};
  }
  [[nodiscard]] std::int64_t at(double seconds) const {
    return began_ * 1000 + std::llround(seconds * 1000);
  }

  std::int64_t began_;
  std::string text_;
};

}  // namespace muster::test
