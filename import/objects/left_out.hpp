#pragma once

#include <string>

#include "import/objects/object.hpp"
#include "models/scenario/scenario.hpp"

// The jobs among the inputs that become no workload.
namespace muster {

// `description` is a job object or an entry of `workloads`. The caller says why it is left out.
[[nodiscard]] LeftOutJob left_out_job(std::string name, const Value& description);

// For an object of a kind that no reader takes: whether it asks for pods.
[[nodiscard]] bool looks_like_a_job(const Value& object, const ObjectName& name);
[[nodiscard]] LeftOutJob job_of_unread_kind(std::string name, const Value& object);

// For a job object that could not be read. Throws `error` if that must stop the command.
void leave_out_object(const std::string& name, const Value& object, const InputError& error,
                      Scenario& scenario);

// For text that cannot be read: whether it names the kind of something that all verdicts rest on.
[[nodiscard]] bool names_cluster_kind(std::string_view text);
[[nodiscard]] bool is_cluster_kind(std::string_view kind);

}  // namespace muster
