#pragma once

#include <optional>
#include <string>

#include "frameworks/argo/parameters.hpp"

namespace muster::argo {

// The items of a step's withItems, withParam or withSequence.
class Loop {
 public:
  // Nothing if the step has none of these. `variables` must outlive the loop.
  [[nodiscard]] static std::optional<Loop> of(const Value& step, const Variables& variables);

  // A loop whose length is unknown has one item, which is unknown.
  [[nodiscard]] bool is_known() const { return is_known_; }
  [[nodiscard]] int size() const { return size_; }
  // The step's variables, with `item` and `item.KEY`.
  [[nodiscard]] Variables variables_at(int index) const;

 private:
  explicit Loop(const Variables& variables) : variables_(&variables) {}

  void read_list(Value list);
  void read_sequence(const Value& sequence);

  const Variables* variables_;
  bool is_known_ = false;
  int size_ = 1;
  // A null for a sequence.
  Value items_;
  std::int64_t start_ = 0;
  int stride_ = 1;
  std::string format_;
};

}  // namespace muster::argo
