#pragma once

#include "scheduler/volcano/session.hpp"

namespace muster::volcano {

// Admits the Pending groups whose minResources pass the gates. A refused group blocks no other.
void enqueue(Session& session, const Backlog& pending);

}  // namespace muster::volcano
