#include "sim/piecework.hpp"

#include <functional>
#include <queue>

namespace muster {

Millis Piecework::runtime_of(const Job& job, std::uint32_t ordinal) const {
  if (!job.policy().runtime) return job.runtime;
  RandomStream random = world_->runtimes_of(*job.plan->workload).branch(job.number).branch(ordinal);
  return draw(*job.policy().runtime, random);
}

Piecework::Piece& Piecework::piece_of(PodId pod) {
  const PodOwner owner = world_->cluster[pod].owner;
  const auto [entry, is_new] = batches_.grown_to(owner.job).pieces.try_emplace(owner.ordinal);
  if (is_new) {
    const Job& job = world_->jobs[owner.job];
    entry->second.progress = Progress(runtime_of(job, owner.ordinal), 1, job.policy().checkpoint);
  }
  return entry->second;
}

void Piecework::pod_started(PodId pod) {
  Piece& piece = piece_of(pod);
  piece.progress.set_pace(world_->now, 1);
  piece.finish = world_->agenda.book(piece.progress.finish_time(), Due::kPieceDone, index_of(pod));
}

void Piecework::finish(PodId pod) {
  const PodOwner owner = world_->cluster[pod].owner;
  Batch& batch = batches_[owner.job];
  const WorkDone work =
      batch.pieces.extract(owner.ordinal).mapped().progress.work_done(world_->now);
  batch.ended_work.kept += work.kept;
  batch.ended_work.checkpoints += work.checkpoints;
  batch.failures_in_a_row = 0;
  ++batch.ended;
  ++ended_;
}

Setback Piecework::lose(PodId pod, const Blow& blow) {
  PodOwner owner = world_->cluster[pod].owner;
  const Job& job = world_->jobs[owner.job];
  const Workload& workload = *job.plan->workload;
  const Pieces& rules = *job.plan->form->pieces;
  Piece& piece = piece_of(pod);
  Batch& batch = batches_[owner.job];
  world_->agenda.cancel(piece.finish);
  piece.progress.set_pace(world_->now, 0);

  const Reaction reaction = blow.reaction_of(*job.plan->roles[owner.role].role);
  int& failures = rules.share_retries ? batch.failures : piece.failures;
  const bool resubmitted = blow.leads_to_resubmission(job);
  failures += reaction >= Reaction::kFailAttempt && !resubmitted ? 1 : 0;
  const bool fails_job = reaction == Reaction::kFailJob && !resubmitted;
  if (fails_job || failures > workload.retries_after_loss()) {
    const Millis lost = piece.progress.abandon();
    finish(pod);
    const bool fatal = fails_job || ++batch.failed > rules.may_fail;
    return {fatal ? Reaction::kFailJob : Reaction::kReplace, lost};
  }
  owner.role = workload.falls_back_after(failures) ? 1 : 0;
  const int streak = rules.share_retries ? ++batch.failures_in_a_row : failures;
  batch.retries.emplace(world_->now + workload.delay_after(streak), owner);
  piece.progress.save_within(blow.warning);
  return {Reaction::kReplace, piece.progress.fall_back_to_checkpoint()};
}

bool Piecework::all_ended(JobId id) {
  return batches_.grown_to(id).ended == world_->jobs[id].plan->form->pieces->count;
}

WorkDone Piecework::work_done(JobId id, Millis now) {
  const Job& job = world_->jobs[id];
  const Batch& batch = batches_.grown_to(id);
  WorkDone work = batch.ended_work;
  for (const auto& [ordinal, piece] : batch.pieces) {
    const WorkDone own = piece.progress.work_done(now);
    work.kept += own.kept;
    work.checkpoints += own.checkpoints;
  }
  std::priority_queue<double, std::vector<double>, std::greater<>> ends;
  double all_pieces = 0;
  for (int ordinal = 0; ordinal < job.plan->form->pieces->count; ++ordinal) {
    const auto runtime = static_cast<double>(runtime_of(job, ordinal));
    double end = runtime;
    if (!ends.empty() && std::ssize(ends) == job.plan->roles.front().replicas) {
      end += ends.top();
      ends.pop();
    }
    ends.push(end);
    work.needed = std::max(work.needed, end);
    all_pieces += runtime;
  }
  work.kept = all_pieces > 0 ? work.kept / all_pieces * work.needed : 0;
  return work;
}

Millis Piecework::call_up(JobId id) {
  Job& job = world_->jobs[id];
  Batch& batch = batches_.grown_to(id);
  auto& retries = batch.retries;
  for (; !retries.empty() && retries.begin()->first <= world_->now; retries.erase(retries.begin()))
    job.missing.push_back(retries.begin()->second);
  const int begun =
      std::min(job.plan->form->pieces->count, batch.ended + job.plan->roles.front().replicas);
  while (std::cmp_less(job.next_ordinal, begun)) job.missing.push_back({id, 0, job.next_ordinal++});
  return retries.empty() ? kNever : retries.begin()->first;
}

Millis Piecework::interrupt(JobId id) {
  Millis lost = 0;
  for (auto& [ordinal, piece] : batches_.grown_to(id).pieces) {
    world_->agenda.cancel(piece.finish);
    piece.progress.set_pace(world_->now, 0);
    lost += piece.progress.fall_back_to_checkpoint();
  }
  return lost;
}

Millis Piecework::forget(JobId id) {
  Millis lost = 0;
  for (auto& [ordinal, piece] : batches_.grown_to(id).pieces) {
    world_->agenda.cancel(piece.finish);
    piece.progress.set_pace(world_->now, 0);
    lost += piece.progress.abandon();
  }
  batches_[id] = {};
  return lost;
}

}  // namespace muster
