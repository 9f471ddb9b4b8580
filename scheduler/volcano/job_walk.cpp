#include "scheduler/volcano/job_walk.hpp"

#include <algorithm>

namespace muster::volcano {
namespace {

// Lets a line be searched for its first member that comes after `served` in job order.
struct Passed {
  JobKey line;
  JobKey served;

  friend bool operator<(const Passed& passed, const Backlog::Member& member) {
    JobKey key = passed.line;
    key.age = member.age;
    return passed.served < key;
  }
};

}  // namespace

void JobWalk::start(const Backlog::Lines& lines) {
  heads_.clear();
  parked_.clear();
  for (const auto& [signature, line] : lines) {
    const GroupId group = line.begin()->group;
    heads_.push_back({key_of(*cluster_, group), group, &line, line.begin()});
  }
  std::make_heap(heads_.begin(), heads_.end());
}

void JobWalk::advance(Verdict verdict) {
  std::pop_heap(heads_.begin(), heads_.end());
  const Head head = heads_.back();
  heads_.pop_back();
  if (verdict == Verdict::kRefusedForNow && head.line != nullptr) parked_.push_back(head);
  if (verdict == Verdict::kRefusedForNow || verdict == Verdict::kRefused) return;

  if (head.line != nullptr) resume_at(head, std::next(head.member));
  if (verdict == Verdict::kServedInPart) push({key_of(*cluster_, head.group), head.group});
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
  head.key.age = member->age;
  push(head);
}

// The members before the served job would have been tried and refused. The rest get their chance.
void JobWalk::resume_parked_after(const JobKey& served) {
  for (const Head& head : parked_)
    resume_at(head, head.line->upper_bound(Passed{head.key, served}));
  parked_.clear();
}

}  // namespace muster::volcano
