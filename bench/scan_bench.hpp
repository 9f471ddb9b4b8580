#pragma once

namespace muster {

// Registers a benchmark of one pod against every node, for kube-scheduler and the default gang
// scheduler.
void register_scans();

}  // namespace muster
