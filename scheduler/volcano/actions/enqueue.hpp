#pragma once

#include "scheduler/volcano/session/session.hpp"

namespace muster::volcano {

// Admits the Pending groups whose minResources pass the gates. A refused group blocks no other.
// Unless `gated`, admits them all, as allocate does in a configuration without this action.
void enqueue(Session& session, const Backlog& pending, bool gated);

}  // namespace muster::volcano
