#include "scheduler/hardware.hpp"

#include <sys/mman.h>

namespace muster {

void advise_huge_pages([[maybe_unused]] void* table, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, table, bytes) != nullptr)
    madvise(table, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace muster
