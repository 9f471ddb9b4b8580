#include "scheduler/volcano/actions/job_walk.hpp"

#include <algorithm>

namespace muster::volcano {
namespace {

// A search key for the first item of a bucket that comes after `served` in job order.
struct Passed {
  const Rules* rules;
  JobKey line;
  JobKey served;

  friend bool operator<(const Passed& passed, const Backlog::Member& member) {
    return passed.served < passed.rules->aged(passed.line, member.age);
  }
};

}  // namespace

void JobWalk::start(const Backlog::Lines& lines) {
  heads_.clear();
  parked_.clear();
  for (const auto& [signature, line] : lines) {
    const GroupId group = line.begin()->group;
    heads_.push_back({rules_->key_of(group), group, &line, line.begin()});
  }
  std::make_heap(heads_.begin(), heads_.end());
}

void JobWalk::advance(JobOutcome verdict) {
  std::pop_heap(heads_.begin(), heads_.end());
  const Head head = heads_.back();
  heads_.pop_back();
  if (verdict == JobOutcome::kRefusedForNow && head.line != nullptr) parked_.push_back(head);
  if (verdict == JobOutcome::kRefusedForNow || verdict == JobOutcome::kRefused) return;

  if (head.line != nullptr) resume_at(head, std::next(head.member));
  if (verdict == JobOutcome::kServedInPart) push({rules_->key_of(head.group), head.group});
  resume_parked_after(head.key);
}

void JobWalk::push(const Head& head) {
  heads_.push_back(head);
  std::push_heap(heads_.begin(), heads_.end());
}

void JobWalk::resume_at(Head head, Backlog::Line::const_iterator member) {
  if (member == head.line->end()) return;
  head.member = member;
  head.group = member->group;
  head.key = rules_->aged(head.key, member->age);
  push(head);
}

// The items before the served job would have been tried and refused, so each bucket resumes after
// it.
void JobWalk::resume_parked_after(const JobKey& served) {
  for (const Head& head : parked_)
    resume_at(head, head.line->upper_bound(Passed{rules_, head.key, served}));
  parked_.clear();
}

}  // namespace muster::volcano
