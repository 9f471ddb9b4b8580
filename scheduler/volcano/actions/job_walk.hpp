#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/volcano/actions/backlog.hpp"

namespace muster::volcano {

// What came of trying a job.
enum class JobOutcome : std::uint8_t {
  // It took something, and is done for this cycle.
  kServed,
  // It took something, and goes back in line for more.
  kServedInPart,
  // It took nothing, nor will its like until another job takes something. Placement is greedy, so
  // less room can suit a gang of mixed pods better.
  kRefusedForNow,
  // It took nothing, and neither will its like in this cycle.
  kRefused,
};

// Takes one queue's jobs in job order, passing over those that are certain to be refused.
class JobWalk {
 public:
  explicit JobWalk(const Rules& rules) : rules_(&rules) {}

  // `lines` must not change during the walk.
  void start(const Backlog::Lines& lines);

  [[nodiscard]] bool done() const { return heads_.empty(); }
  [[nodiscard]] GroupId current() const { return heads_.front().group; }
  // Moves on from the current job.
  void advance(JobOutcome verdict);

 private:
  struct Head {
    JobKey key;
    GroupId group;
    // Null for a job that has come back for more.
    const Backlog::Line* line = nullptr;
    Backlog::Line::const_iterator member;

    // The heap's top is its greatest.
    bool operator<(const Head& other) const { return other.key < key; }
  };

  void push(const Head& head);
  // Moves `head` to another member of its line, if that is not the end.
  void resume_at(Head head, Backlog::Line::const_iterator member);
  void resume_parked_after(const JobKey& served);

  const Rules* rules_;
  std::vector<Head> heads_;
  std::vector<Head> parked_;
};

}  // namespace muster::volcano
