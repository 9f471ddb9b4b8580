#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "document/value.hpp"

// What operators go by beside a job object: the flags of their Deployments, which choose the job's
// scheduler, and the objects that the job refers to.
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

  // The object that a job takes its pods from. Null if there is none among the inputs.
  [[nodiscard]] const Value* referenced_by(const Value& job, const std::string& name_space) const;
  // The job object of the same name that such a job has made of those pods, or null.
  [[nodiscard]] const Value* made_by(const Value& job) const;
  // Whether another job object owns it, and so stands for its pods. What a job makes of a
  // referenced object is complete by itself, and stands in for an owner that is missing.
  [[nodiscard]] bool is_part_of_a_job(const Value& object) const;

 private:
  // Kind, namespace and name.
  using ObjectKey = std::tuple<std::string, std::string, std::string>;

  void index(const Value& object);

  std::vector<std::pair<const OperatorKind*, OperatorFlags>> found_;
  // The referenced objects, and the jobs that refer to one.
  std::map<ObjectKey, const Value*> named_;
  // By the key of its owner.
  std::map<ObjectKey, const Value*> made_;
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
