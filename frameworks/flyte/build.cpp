#include "frameworks/flyte/build.hpp"

#include <algorithm>

#include "base/maps.hpp"
#include "frameworks/flyte/attempts.hpp"
#include "frameworks/flyte/stages/admin.hpp"
#include "frameworks/flyte/stages/flytekit.hpp"
#include "frameworks/flyte/stages/plugins.hpp"
#include "frameworks/flyte/stages/retention.hpp"

namespace muster {
namespace {

void warn_of_idle_accelerator(const FlyteTask& task, const FlytePlatform& platform,
                              const JobTemplate& job_template, Notes& notes) {
  if (!task.accelerator || task.accelerator->device.empty()) return;
  for (const Role& role : job_template.roles) {
    if (std::ranges::count(role.pod.constraints.tolerations, platform.gpu_device_label,
                           &Toleration::key) > 0)
      return;
  }
  notes.warn(task.accelerator->origin,
             "accelerator does nothing, as the task itself asks for no GPU");
}

}  // namespace

BuiltJob build_flyte(FlyteTask task, const FlytePlatform& platform, const SparkFiles& files,
                     Notes& notes) {
  FlyteLaunch launch{task, platform, notes};
  serialise_flyte_task(task, notes);
  register_flyte_task(task, platform);
  task.launched = resources_at_launch(launch);
  BuiltJob build = build_flyte_attempts(task, platform, [&](bool interruptible) {
    return build_flyte_attempt(launch, files, interruptible);
  });
  report_lingering_pods(build, launch);
  warn_of_idle_accelerator(task, platform, build.job_template, notes);
  append_to(build.misconfigurations, launch.traps);
  return build;
}

}  // namespace muster
