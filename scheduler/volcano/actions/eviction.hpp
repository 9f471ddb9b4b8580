#pragma once

#include "scheduler/volcano/session/session.hpp"

// The actions that evict. They serve starving jobs that are past enqueue, and evict only if the
// whole job is then pipelined. The job binds in a later cycle, once the victims have gone.
namespace muster::volcano {

// Takes room from other jobs of the same queue, and then from lower-priority pods of the same job.
// It passes over the jobs that have a networkTopology.
void preempt(Session& session, const Backlog& sized, const Backlog& best_effort);

// Takes room from other queues, in whichever HyperNodes it lies.
void reclaim(Session& session, const Backlog& sized, const Backlog& best_effort);

}  // namespace muster::volcano
