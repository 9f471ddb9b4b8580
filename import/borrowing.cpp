#include "import/borrowing.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/maps.hpp"
#include "document/files.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/left_out.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/job_objects.hpp"
#include "import/workloads/pod_manifests.hpp"

namespace muster {
namespace {

// Objects of these kinds may describe the cluster, or may be the change that is being checked.
constexpr std::string_view kKindsOfEither =
    "ConfigMap KubeSchedulerConfiguration Namespace PodTemplate ResourceQuota";

bool has_objects_of(const LoadedDocuments& side, std::string_view kind) {
  return std::ranges::any_of(side.objects,
                             [&](const Value& each) { return kind_of_object(each) == kind; });
}

bool lists_pools(const LoadedDocuments& side) { return !side.settings["nodePools"].items.empty(); }

// Identifies the files and folders that hold jobs and no nodes, which are taken to be the change.
class ChangedInputs {
 public:
  ChangedInputs(const LoadedDocuments& side, std::span<const std::string> paths) {
    for (const std::string& path : paths) given_.insert(identity_of_file(path));
    if (!side.settings["workloads"].items.empty()) with_jobs_.insert(input_of(side.settings));
    if (lists_pools(side)) with_nodes_.insert(input_of(side.settings));
    for (const Value& object : side.objects) {
      const ObjectName name = name_of_object(object);
      if (name.kind == "Node" || name.kind == "NodePool") with_nodes_.insert(input_of(object));
      if (describes_jobs(name) || is_pod_manifest(object, name, ReadFor::kCheck) ||
          (is_manifest(object) && find_unmodelled_kind(name) != nullptr &&
           looks_like_a_job(object, name)))
        with_jobs_.insert(input_of(object));
    }
  }

  [[nodiscard]] bool hold(const Value& object) {
    const std::string& input = input_of(object);
    return with_jobs_.contains(input) && !with_nodes_.contains(input);
  }

 private:
  const std::string& input_of(const Value& value) {
    const auto [known, is_new] = inputs_.try_emplace(*value.origin.source);
    if (is_new) {
      const std::string folder =
          identity_of_file(std::filesystem::absolute(known->first).parent_path());
      known->second = given_.contains(folder) ? folder : known->first;
    }
    return known->second;
  }

  std::set<std::string> given_;
  // By file.
  std::map<std::string, std::string> inputs_;
  std::set<std::string> with_jobs_;
  std::set<std::string> with_nodes_;
};

// The cluster-wide file of a scheduler that a ConfigMap of any name holds, or null.
const SchedulerFile* cluster_file_in(const Value& object) {
  if (kind_of_object(object) != "ConfigMap") return nullptr;
  for (const SchedulerFile* file : scheduler_files()) {
    if (file->is_cluster_wide && object["data"][file->key].is_map()) return file;
  }
  return nullptr;
}

// Such a ConfigMap counts as the file that it holds.
std::string kind_for_borrowing(const Value& object) {
  const SchedulerFile* file = cluster_file_in(object);
  if (file == nullptr) return kind_of_object(object);
  return std::string(file->kind.empty() ? file->key : file->kind);
}

Borrowing borrowing_of(const Value& object) {
  if (cluster_file_in(object) != nullptr) return Borrowing::kIfNoneOfItsKind;
  const auto readers = kind_readers();
  const auto found = std::ranges::find(readers, kind_of_object(object), &KindReader::kind);
  return found == readers.end() ? Borrowing::kNone : found->borrowing;
}

bool may_describe_cluster(const Value& object, const std::string& kind) {
  const KindReader* unmodelled = find_unmodelled_kind(name_of_object(object));
  return is_among(kind, kKindsOfEither) || picks_schedulers(object) ||
         (unmodelled != nullptr && (!unmodelled->is_job || is_from_cluster(object)));
}

// A job among the changed inputs is part of the change, even if it was copied from the cluster.
bool is_clusters_job(const Value& object, ChangedInputs& changed) {
  return describes_jobs(name_of_object(object)) && !is_manifest(object) && !changed.hold(object);
}

// These show which of the cluster's jobs have started, and so are judged on neither side.
bool is_dumped_pod_or_group(const Value& object) {
  const ObjectName name = name_of_object(object);
  if (name.kind == "Pod") return !is_pod_manifest(object, name, ReadFor::kCheck);
  return name.kind == "PodGroup" && !is_manifest(object);
}

void borrow_objects(LoadedDocuments& lender, std::span<const std::string> paths,
                    LoadedDocuments& base, std::set<std::string>& borrowed) {
  std::set<std::string> own_kinds;
  std::set<ObjectName> own_names;
  for (const Value& object : base.objects) {
    own_kinds.insert(kind_for_borrowing(object));
    own_names.insert(name_of_object(object));
  }
  const bool takes_pools = !base.has_nodes();
  const bool lends_nodes = lender.has_nodes();
  ChangedInputs changed(lender, paths);
  const bool lends_jobs =
      lends_nodes && std::ranges::any_of(lender.objects, [&](const Value& each) {
        return is_clusters_job(each, changed);
      });
  std::vector<Value> taken;
  for (Value& object : lender.objects) {
    const std::string kind = kind_for_borrowing(object);
    const Borrowing borrowing = borrowing_of(object);
    const bool is_wanted =
        kind == "Node" || (kind == "NodePool" && takes_pools) ||
        borrowing == Borrowing::kIfMissing ||
        (borrowing == Borrowing::kIfNoneOfItsKind && !own_kinds.contains(kind)) ||
        (lends_nodes && may_describe_cluster(object, kind) && !changed.hold(object)) ||
        (lends_jobs && (is_clusters_job(object, changed) || is_dumped_pod_or_group(object)));
    if (!is_wanted || own_names.contains(name_of_object(object))) continue;
    borrowed.insert(kind_of_object(object) + " objects");
    taken.push_back(std::move(object));
  }
  // The later of two configurations wins, so the borrowed objects go before the base's.
  base.objects.insert(base.objects.begin(), std::move_iterator(taken.begin()),
                      std::move_iterator(taken.end()));
}

void borrow_keys(const LoadedDocuments& lender, const std::vector<std::string>& keys, bool replace,
                 LoadedDocuments& base, std::set<std::string>& borrowed) {
  for (const std::string& key : keys) {
    if (!replace && base.settings.find(key) != nullptr) continue;
    std::erase_if(base.settings.items, [&](const Value& entry) { return entry.key == key; });
    if (const Value* lent = lender.settings.find(key)) {
      base.settings.items.push_back(*lent);
      borrowed.insert(key);
    }
  }
}

}  // namespace

bool LoadedDocuments::has_nodes() const {
  return lists_pools(*this) || has_objects_of(*this, "Node") || has_objects_of(*this, "NodePool");
}

std::vector<std::string> borrow_cluster(LoadedDocuments lender, std::span<const std::string> paths,
                                        LoadedDocuments& base) {
  const bool takes_pools = !base.has_nodes();
  if (has_objects_of(base, "Node") || (!takes_pools && !has_objects_of(lender, "Node"))) return {};
  const bool takes_listed_pools = takes_pools && lists_pools(lender);
  // Between two Scenarios that list no pools, a key that only the new one has is the change.
  const bool takes_settings = takes_listed_pools || base.settings.find("kind") == nullptr;
  const bool lends_nodes = lender.has_nodes();
  std::set<std::string> borrowed;
  borrow_objects(lender, paths, base, borrowed);
  if (takes_pools && lends_nodes) {
    // Listed pools were written for the lender's cloud and autoscaler, so the base's own give way.
    borrow_keys(lender,
                {"nodePools", "autoscaler", "clusterAutoscaler", "karpenter", "cloud", "markets"},
                takes_listed_pools, base, borrowed);
  }
  if (lends_nodes && takes_settings)
    borrow_keys(lender, {"admission", "scheduler", "events"}, false, base, borrowed);
  if (takes_settings) borrow_keys(lender, {"policies", "severities"}, false, base, borrowed);
  return {borrowed.begin(), borrowed.end()};
}

}  // namespace muster
