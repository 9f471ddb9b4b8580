#pragma once

#include "document/files.hpp"
#include "document/value.hpp"
#include "models/cloud/price_list.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// Reads `autoscaler`, its settings and `markets`, and completes the pools with them.
// Requires: the scenario has its own pools and those of the objects.
void read_cloud(const Value& document, const PriceList& prices, const ReadObserver& on_read,
                Scenario& scenario);

}  // namespace muster
