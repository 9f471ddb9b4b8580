#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/volcano/actions/backlog.hpp"

namespace muster::volcano {

// What came of trying a job.
enum class JobOutcome : std::uint8_t {
  // The job got resources, and is done for this cycle.
  kServed,
  // The job got resources, and is queued again for its other pods.
  kServedInPart,
  // The job got nothing, nor will equivalent jobs until another job gets something. Placement is
  // greedy, so a gang of mixed pods can fit after the free room has shrunk.
  kRefusedForNow,
  // The job got nothing, nor will equivalent jobs in this cycle.
  kRefused,
};

// Iterates over one queue's jobs in job order, skipping those that are certain to be refused.
class JobWalk {
 public:
  explicit JobWalk(const PluginTiers& rules) : rules_(&rules) {}

  // `buckets` must not change during the walk.
  void start(const Backlog::Buckets& buckets);

  [[nodiscard]] bool done() const { return heads_.empty(); }
  [[nodiscard]] GroupId current() const { return heads_.front().group; }
  // Moves on from the current job.
  void advance(JobOutcome verdict);

 private:
  struct Head {
    JobKey key;
    GroupId group;
    // Null for a job that has come back for more.
    const Backlog::Bucket* bucket = nullptr;
    Backlog::Bucket::const_iterator item;

    // Reversed, because the standard heap puts its greatest element on top.
    bool operator<(const Head& other) const { return other.key < key; }
  };

  void push(const Head& head);
  // Moves `head` to another item of its bucket, unless `item` is the end.
  void resume_at(Head head, Backlog::Bucket::const_iterator item);
  void resume_parked_after(const JobKey& served);

  const PluginTiers* rules_;
  std::vector<Head> heads_;
  std::vector<Head> parked_;
};

}  // namespace muster::volcano
