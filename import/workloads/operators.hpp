#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"

// The Deployments of operators, whose flags choose the scheduler of their jobs.
namespace muster {

// Lists of flags have spaces between, and no dashes in front.
struct OperatorKind {
  // Text in the name of its Deployment or container.
  std::string_view name;
  // The flags that no other program has, and which identify it under any name.
  std::string_view own_flags;
  // The other flags that are read. In a dump, one of them shows that its arguments were kept.
  std::string_view common_flags;
  // The flags that list the namespaces that it watches.
  std::string_view namespace_flags;
  // Whether it runs this job object.
  bool (*runs)(const Value& job);
};

// The flags of an operator that are read, as a map from name to value. A bare switch is "true".
using OperatorFlags = Value;

class Operators {
 public:
  explicit Operators(std::span<const Value> objects);

  // The flags of the operator that would run the job, or null if it is not among the inputs.
  [[nodiscard]] const OperatorFlags* flags_for(const Value& job,
                                               const std::string& name_space) const;

 private:
  std::vector<std::pair<const OperatorKind*, OperatorFlags>> found_;
};

[[nodiscard]] bool is_operator(const Value& object);

// Arguments can hold secrets, so they are dropped or redacted. This carries the few that are read
// across that. It does nothing for an object that is no operator's Deployment.
class OperatorArguments {
 public:
  explicit OperatorArguments(const Value& object);
  void restore(Value& object) const;

 private:
  std::size_t container_ = 0;
  std::vector<Value> arguments_;
};

}  // namespace muster
