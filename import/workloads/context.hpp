#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "document/value.hpp"
#include "frameworks/flyte/platform.hpp"
#include "frameworks/paasta/tron.hpp"

namespace muster {

// What the readers of workloads share.
class WorkloadContext {
 public:
  // `epoch` is the date of time 0.
  WorkloadContext(const Value& document, std::span<const Value> objects, Millis epoch, Notes& notes)
      : document_(&document), objects_(objects), epoch_(epoch), notes_(&notes) {}

  [[nodiscard]] Notes& notes() const { return *notes_; }
  [[nodiscard]] Millis epoch() const { return epoch_; }
  // Each is read when it is first asked for.
  [[nodiscard]] const FlytePlatform& flyte();
  [[nodiscard]] const PaastaSite& paasta();

  // The job objects that came from that file, which then count as used.
  [[nodiscard]] std::vector<const Value*> take_job_objects(const std::string& file);
  // Warns of a platform that no workload asked for, and returns the objects that were used.
  [[nodiscard]] std::set<const Value*> close();

 private:
  const Value* document_;
  std::span<const Value> objects_;
  Millis epoch_;
  Notes* notes_;
  std::optional<FlytePlatform> flyte_;
  std::optional<PaastaSite> paasta_;
  std::set<const Value*> used_;
  // By the file's canonical path.
  std::optional<std::multimap<std::string, const Value*>> job_objects_;
};

}  // namespace muster
