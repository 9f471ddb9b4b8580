#pragma once

#include "document/value.hpp"
#include "models/cloud/price_list.hpp"

namespace muster {

[[nodiscard]] NodePool read_pool(const Value& value, const PriceList& prices, Notes& notes);

}  // namespace muster
