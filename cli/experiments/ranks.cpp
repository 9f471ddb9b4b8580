#include "cli/experiments/ranks.hpp"

#ifdef MUSTER_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <limits>
#include <numeric>

#include "base/diagnostics.hpp"

namespace muster {
namespace {

// The last byte of each message.
constexpr char kGoingOn = '+';
constexpr char kGivingUp = '!';

}  // namespace

#ifdef MUSTER_MPI

MpiRanks::MpiRanks()
    : started_(std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr ||
               std::getenv("PMIX_RANK") != nullptr) {
  if (!started_) return;
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
}

// MPI_Finalize waits for the other ranks. If a rank exits without it, the launcher ends them all.
MpiRanks::~MpiRanks() {
  if (started_ && (size_ == 1 || std::uncaught_exceptions() == 0)) MPI_Finalize();
}

std::vector<std::string> MpiRanks::gather(const std::string& own) const {
  if (!started_) return {own};
  const auto own_size = static_cast<std::int64_t>(own.size());
  std::vector<std::int64_t> sizes(size_);
  MPI_Allgather(&own_size, 1, MPI_INT64_T, sizes.data(), 1, MPI_INT64_T, MPI_COMM_WORLD);
  const std::int64_t total = std::reduce(sizes.begin(), sizes.end());
  if (total > std::numeric_limits<int>::max()) {
    throw Failure{
        "muster: the ranks have over 2 GiB to share at once; delete the journal, or use fewer"};
  }
  const std::vector<int> counts(sizes.begin(), sizes.end());
  std::vector<int> offsets(size_);
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  std::string all(total, '\0');
  MPI_Allgatherv(own.data(), counts[rank_], MPI_CHAR, all.data(), counts.data(), offsets.data(),
                 MPI_CHAR, MPI_COMM_WORLD);
  std::vector<std::string> parts(size_);
  for (int rank = 0; rank < size_; ++rank) parts[rank] = all.substr(offsets[rank], counts[rank]);
  return parts;
}

#else

MpiRanks::MpiRanks() {
  const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (size == nullptr || std::string_view(size) == "1") return;
  throw InputError(Origin::of("muster"),
                   "this build has no MPI, so each rank would do all the work",
                   "install libopenmpi-dev and build again, or leave out mpirun");
}

MpiRanks::~MpiRanks() = default;

std::vector<std::string> MpiRanks::gather(const std::string& own) const { return {own}; }

#endif

std::vector<std::string> MpiRanks::exchange(const std::string& own) const {
  std::vector<std::string> parts = gather(own + kGoingOn);
  for (std::string& part : parts) {
    const char state = part.back();
    part.pop_back();
    if (state == kGivingUp) throw Failure{part};
  }
  return parts;
}

std::string MpiRanks::give_up(const std::string& message) const {
  const std::vector<std::string> parts = gather(message + kGivingUp);
  const auto first =
      std::ranges::find(parts, kGivingUp, [](const auto& part) { return part.back(); });
  return first->substr(0, first->size() - 1);
}

}  // namespace muster
