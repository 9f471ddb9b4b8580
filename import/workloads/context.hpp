#pragma once

#include <any>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "document/files.hpp"
#include "document/value.hpp"
#include "import/workloads/operators.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// What the readers of workloads share.
class WorkloadContext {
 public:
  // `epoch` is the date of time 0.
  WorkloadContext(const Value& document, std::span<const Value> objects, Millis epoch,
                  const ReadObserver& on_read, Scenario& scenario)
      : document_(&document),
        objects_(objects),
        epoch_(epoch),
        on_read_(&on_read),
        scenario_(&scenario),
        operators_(objects) {}

  [[nodiscard]] Notes& notes() const { return scenario_->notes; }
  [[nodiscard]] const Operators& operators() const { return operators_; }
  [[nodiscard]] const ReadObserver& on_read() const { return *on_read_; }
  [[nodiscard]] ReadFor read_for() const { return scenario_->read_for; }
  [[nodiscard]] Millis epoch() const { return epoch_; }
  [[nodiscard]] bool has_horizon() const { return document_->find("horizon") != nullptr; }

  // The Kubernetes objects among the inputs. Those that are marked as used are not read again.
  [[nodiscard]] std::span<const Value> objects() const { return objects_; }
  void mark_used(const Value& object) { used_.insert(&object); }
  // The job objects that came from that file, which then count as used.
  [[nodiscard]] std::vector<const Value*> take_job_objects(const std::string& file);

  // Records a job that becomes no workload. `description` is what it was to be read from.
  void leave_out(const std::string& name, const Value& description, std::string why);
  // Calls `read`, whose InputError costs only that job under `check`.
  void read_job(const std::string& name, const Value& description,
                const std::function<void()>& read);

  // Adds an object that a platform creates in the cluster, unless one of its name is there already.
  // Returns whether it was added.
  bool create(Value object);
  [[nodiscard]] const std::vector<Value>& created() const { return created_; }

  // What `read` makes of the Scenario's `key`. It is read once, when it is first asked for.
  template <typename Settings>
  [[nodiscard]] const Settings& platform(std::string_view key,
                                         Settings (*read)(const Value&, WorkloadContext&)) {
    std::any& settings = platforms_[std::string(key)];
    if (!settings.has_value()) settings = read((*document_)[key], *this);
    return std::any_cast<const Settings&>(settings);
  }

  // Warns of a platform that no workload asked for, and returns the objects that were used.
  [[nodiscard]] std::set<const Value*> close();

 private:
  const Value* document_;
  std::span<const Value> objects_;
  Millis epoch_;
  const ReadObserver* on_read_;
  Scenario* scenario_;
  Operators operators_;
  std::map<std::string, std::any> platforms_;
  std::set<const Value*> used_;
  std::vector<Value> created_;
  // By the file's canonical path.
  std::optional<std::multimap<std::string, const Value*>> job_objects_;
};

}  // namespace muster
