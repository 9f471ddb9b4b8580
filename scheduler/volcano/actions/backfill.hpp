#pragma once

#include "scheduler/volcano/session/session.hpp"

namespace muster::volcano {

// Places best-effort pods, and only those: this is not the backfilling of HPC schedulers.
void backfill(Session& session, const Backlog& waiting);

}  // namespace muster::volcano
