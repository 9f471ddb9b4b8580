#include "import/init/volumes.hpp"

#include <set>

#include "import/dumps/excerpt.hpp"
#include "import/init/settings.hpp"
#include "import/objects/object.hpp"

namespace muster::init {
namespace {

YamlNode copy_of_spec(const Value& object, const std::vector<std::string>& fields) {
  YamlNode copy = copy_fields(object, {});
  copy.add_unless_empty("spec", copy_of(object["spec"].only(fields)));
  return copy;
}

YamlNode copy_of_volume(const Value& object) {
  YamlNode copy = copy_of_spec(object, {"nodeAffinity"});
  for (const Value& label : object["metadata"]["labels"].map()) {
    if (is_volume_zone_label(label.key))
      copy.at("metadata").at("labels").add(label.key, YamlNode::text(label.text));
  }
  return copy;
}

YamlNode copy_of_storage_class(const Value& object) {
  YamlNode copy = copy_fields(object, {"allowedTopologies", "provisioner", "volumeBindingMode"});
  if (object["metadata"]["annotations"][kDefaultStorageClass].text == "true")
    copy.at("metadata")
        .at("annotations")
        .add(std::string(kDefaultStorageClass), YamlNode::text("true"));
  return copy;
}

}  // namespace

std::vector<YamlNode> storage_used_by(std::span<const Workload> workloads,
                                      const ClusterDump& dump) {
  std::set<std::string> claims;
  for (const Workload& workload : workloads) {
    for (const JobTemplate& job_template : workload.templates) {
      for (const Role& role : job_template.roles) {
        for (const VolumeClaim& claim : role.pod.volume_claims)
          claims.insert(workload.name_space + "/" + claim.name);
      }
    }
  }
  std::vector<YamlNode> objects;
  if (claims.empty()) return objects;
  std::set<std::string> volumes;
  for (const Value* claim : dump.of_kind("PersistentVolumeClaim")) {
    if (!claims.contains(name_of_object(*claim).qualified())) continue;
    volumes.insert((*claim)["spec"]["volumeName"].text);
    objects.push_back(copy_of_spec(*claim, {"volumeName", "storageClassName"}));
  }
  for (const Value* volume : dump.of_kind("PersistentVolume")) {
    if (volumes.contains(name_of_object(*volume).name)) objects.push_back(copy_of_volume(*volume));
  }
  for (const Value* each : dump.of_kind("StorageClass"))
    objects.push_back(copy_of_storage_class(*each));
  return objects;
}

}  // namespace muster::init
