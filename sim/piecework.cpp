#include "sim/piecework.hpp"

namespace muster {

Piecework::Piece& Piecework::piece_of(PodId pod) {
  const PodOwner owner = world_->cluster[pod].owner;
  const auto [entry, is_new] = batches_.grown_to(owner.job).pieces.try_emplace(owner.ordinal);
  if (is_new) {
    const Job& job = world_->jobs[owner.job];
    RandomStream random = world_->runtimes_of(*job.plan->workload).branch(job.number);
    random = random.branch(owner.ordinal);
    const Millis runtime = draw(job.policy().runtime.value_or(Fixed{job.runtime}), random);
    entry->second.progress = Progress(runtime, 1, job.policy().checkpoint);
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
  batch.pieces.erase(owner.ordinal);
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
  failures += reaction >= Reaction::kFailAttempt ? 1 : 0;
  if (reaction == Reaction::kFailJob || failures > workload.retries_after_loss()) {
    const Millis lost = piece.progress.abandon();
    finish(pod);
    const bool fatal = reaction == Reaction::kFailJob || ++batch.failed > rules.may_fail;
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
