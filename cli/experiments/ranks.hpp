#pragma once

#include <string>
#include <vector>

namespace muster {

// The processes that mpirun or srun has started together; otherwise this one alone, and MPI is
// never started.
//
// They talk through one operation only, so that a rank which meets bad input can tell the others
// wherever they are waiting.
class MpiRanks {
 public:
  // What exchange() throws once a rank has given up.
  struct Failure {
    std::string message;
  };

  // Throws InputError under mpirun if muster was built without MPI.
  MpiRanks();
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  ~MpiRanks();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  // Returns what each rank has passed, in rank order. Every rank must call either this or
  // give_up().
  std::vector<std::string> exchange(const std::string& own) const;
  // Gives the message of the first rank that has given up.
  [[nodiscard]] std::string give_up(const std::string& message) const;

 private:
  [[nodiscard]] std::vector<std::string> gather(const std::string& own) const;

  bool started_ = false;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace muster
