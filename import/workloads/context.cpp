#include "import/workloads/context.hpp"

#include "document/files.hpp"
#include "frameworks/flyte/platform_reader.hpp"
#include "frameworks/paasta/tron_reader.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster {

const FlytePlatform& WorkloadContext::flyte() {
  if (!flyte_) flyte_ = read_flyte_platform((*document_)["flyteConfig"], objects_, used_, *notes_);
  return *flyte_;
}

const PaastaSite& WorkloadContext::paasta() {
  if (!paasta_) paasta_ = as_paasta_site((*document_)["paastaConfig"]);
  return *paasta_;
}

std::vector<const Value*> WorkloadContext::take_job_objects(const std::string& file) {
  if (!job_objects_) {
    job_objects_.emplace();
    for (const Value& object : objects_) {
      if (is_job_object(name_of_object(object)))
        job_objects_->emplace(identity_of_file(*object.origin.source), &object);
    }
  }
  std::vector<const Value*> taken;
  for (auto [at, end] = job_objects_->equal_range(identity_of_file(file)); at != end; ++at)
    taken.push_back(at->second);
  used_.insert(taken.begin(), taken.end());
  return taken;
}

std::set<const Value*> WorkloadContext::close() {
  for (const auto& [key, asked] :
       {std::pair("flyteConfig", flyte_.has_value()), {"paastaConfig", paasta_.has_value()}}) {
    if (const Value* setting = document_->find(key); setting != nullptr && !asked)
      notes_->warn(setting->origin, setting->key + " does nothing, as no workload uses it");
  }
  return std::move(used_);
}

}  // namespace muster
