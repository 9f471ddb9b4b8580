#include "import/workloads/context.hpp"

#include <algorithm>

#include "document/files.hpp"
#include "import/objects/left_out.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster {

std::vector<const Value*> WorkloadContext::take_job_objects(const std::string& file) {
  if (!job_objects_) {
    job_objects_.emplace();
    for (const Value& object : objects_) {
      if (describes_jobs(name_of_object(object)))
        job_objects_->emplace(identity_of_file(*object.origin.source), &object);
    }
  }
  std::vector<const Value*> taken;
  for (auto [at, end] = job_objects_->equal_range(identity_of_file(file)); at != end; ++at)
    taken.push_back(at->second);
  used_.insert(taken.begin(), taken.end());
  return taken;
}

void WorkloadContext::leave_out(const std::string& name, const Value& description,
                                std::string why) {
  scenario_->left_out.emplace_back(left_out_job(name, description)).why = std::move(why);
}

void WorkloadContext::read_job(const std::string& name, const Value& description,
                               const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    LeftOutJob job = left_out_job(name, description);
    job.misspelt_keys = notes().take_misspelt_keys();
    scenario_->leave_out_or_throw(std::move(job), error);
  }
}

bool WorkloadContext::create(Value object) {
  const ObjectName name = name_of_object(object);
  const auto has_name = [&](const Value& each) {
    return each["kind"].text == name.kind && name_of_object(each) == name;
  };
  if (std::ranges::any_of(created_, has_name) || std::ranges::any_of(objects_, has_name))
    return false;
  created_.push_back(std::move(object));
  return true;
}

std::set<const Value*> WorkloadContext::close() {
  for (const FrameworkSettings& each : platforms()) {
    const Value* setting = document_->find(each.scenario_key);
    if (setting != nullptr && !platforms_.contains(setting->key))
      notes().warn(setting->origin, setting->key + " does nothing, as no workload uses it");
  }
  return std::move(used_);
}

}  // namespace muster
