#include "scheduler/kueue/group_binding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <ranges>
#include "base/maps.hpp"
#include "base/text.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/core/routing.hpp"
#include "scheduler/kueue/admission/quota_tree.hpp"
#include "scheduler/kueue/device_quota.hpp"
#include "scheduler/kueue/plugin.hpp"
#include "scheduler/kueue/topology/binding.hpp"

namespace muster::kueue {
namespace {

constexpr std::size_t kMostFlavorChoices = 4096;

class WorkloadBuilder {
 public:
  WorkloadBuilder(const JobRequest& request, Catalog& catalog, SchedulerId id)
      : request_(&request),
        workload_(request.workload),
        catalog_(&catalog),
        config_(&config_in(catalog.settings())),
        spec_{.scheduler = id,
              .queue = kNo<QueueId>,
              .priority = priority(),
              .admission = AdmissionSpec()} {}

  GroupBinding bind_group() {
    if (!find_queue()) return std::move(binding_);
    TopologyBinder topology(*request_, *catalog_, queue_);
    if (spec_.queue != kNo<QueueId>) {
      for (std::size_t index = 0; index < request_->parts.size(); ++index)
        add_pod_set(index, topology);
      if (queue_ != nullptr) {
        check_against_quota();
        spec_.admission->dumped_choices = dumped_choices();
      }
      topology.finish(pod_sets_, *spec_.admission);
      if (const auto& fault = topology.fault()) refuse({fault->reason}, fault->text, fault->remedy);
      for (const auto& each : topology.warnings())
        binding_.note(*request_, each.rule, each.text, each.remedy);
    }
    note_unmodelled();
    if (const ExistingGroup* existing = request_->existing_group)
      spec_.min_member = existing->spec.min_member;
    spec_.details = WorkloadSpec{std::move(pod_sets_), std::move(local_queue_)};
    binding_.group = catalog_->add(std::move(spec_));
    binding_.needs_admission = binding_.pods_await_admission = true;
    binding_.default_wait_reason = Reason::kBehind;
    return std::move(binding_);
  }

 private:
  [[nodiscard]] std::int32_t priority() const {
    const ExistingGroup* existing = request_->existing_group;
    if (existing != nullptr && existing->scheduler == kName) return existing->spec.priority;
    const std::string name = workload_->label(kPriorityLabel);
    if (const auto found = config_->priority_classes.find(name);
        found != config_->priority_classes.end())
      return found->second;
    if (!name.empty() && !config_->queues.empty() && !workload_->existing) {
      throw InputError(workload_->origin, "there is no WorkloadPriorityClass " + in_quotes(name),
                       "add it to the inputs");
    }
    const AdmissionControl& admission = *request_->admission;
    if (const auto own = admission.priority_classes.find(request_->priority_class());
        own != admission.priority_classes.end())
      return own->second.value;
    for (const JobRequest::Part& part : request_->parts) {
      if (!part.role->pod.priority_class_name.empty()) return part.role->pod.priority.value_or(0);
    }
    return request_->parts.front().role->pod.priority.value_or(0);
  }

  void refuse(Refusal why, const std::string& fault, std::string remedy) {
    binding_.refuse(spec_, why, *request_, fault + ", so it is never admitted", std::move(remedy));
  }

  // Returns whether Kueue manages the job.
  bool find_queue() {
    if (config_->queues.empty()) {
      spec_.queue = QueueId{0};
      return true;
    }
    const std::string name = local_queue_of(*workload_, request_->placer_has_queues);
    const auto local = config_->local_queue(workload_->name_space, name);
    if (!local && name == kDefaultQueue && workload_->label(kQueueLabel).empty()) {
      binding_.note(*request_, "", "it names no LocalQueue, so Kueue leaves it alone",
                    "give it a queue, or add a LocalQueue called default");
      return false;
    }
    queue_ = local ? config_->queue(local->cluster_queue) : nullptr;
    if (queue_ == nullptr) {
      refuse(
          {Reason::kQueueMissing},
          fmt::format("its {} {} is not among the inputs", local ? "ClusterQueue" : "LocalQueue",
                      in_quotes(local ? local->cluster_queue : workload_->name_space + "/" + name)),
          "add it, or correct the name");
      return true;
    }
    spec_.queue = static_cast<QueueId>(queue_ - config_->queues.data());
    if (config_->orders_by_usage(*queue_)) local_queue_ = workload_->name_space + "/" + name;
    if (local->held || queue_->held)
      refuse({Reason::kQueueClosed}, "its queue has a stopPolicy", "set that to None");
    check_access();
    return true;
  }

  void check_access() {
    if (!queue_->namespaces.matches(catalog_->settings().labels_of(workload_->name_space))) {
      refuse(
          {Reason::kQueueClosed},
          fmt::format("the namespaceSelector of {} leaves out {}", queue_name(),
                      workload_->name_space),
          "write namespaceSelector: {} for all namespaces, or add the Namespace with its labels");
    }
    for (const KueueConfig::ResourceGroup& group : queue_->member.groups) {
      for (const KueueConfig::FlavorQuotas& each : group.flavors) {
        const KueueConfig::Flavor* flavor = config_->flavor(each.flavor);
        if (flavor != nullptr && !flavor->lacks_its_topology()) continue;
        refuse({Reason::kQueueClosed},
               fmt::format("{} is inactive for want of the {} {}", queue_name(),
                           flavor == nullptr ? "ResourceFlavor" : "Topology",
                           in_quotes(flavor == nullptr ? each.flavor : flavor->topology)),
               "add it to the inputs");
      }
    }
  }

  void add_pod_set(std::size_t index, const TopologyBinder& topology) {
    const JobRequest::Part& part = request_->parts[index];
    const bool counts = part.joins && index < request_->job_template->roles.size();
    PodSet& set = pod_sets_.emplace_back(PodSet{.count = counts ? part.role->replicas : 0});
    std::vector<ClassId>& classes = spec_.admission->roles.emplace_back().classes;
    if (queue_ == nullptr || !part.joins) {
      if (part.joins) set.requests = {{(*catalog_)[part.cls].needs, {0}}};
      classes = {part.cls};
      return;
    }
    add_requests(set, index, topology);
    std::vector<PodTemplate> pods = {topology.pod_of(index)};
    for (const PodSet::Request& request : set.requests) pods = with_flavors(pods, request);
    const SchedulerId placer = (*catalog_)[part.cls].scheduler;
    for (const PodTemplate& pod : pods) classes.push_back(catalog_->intern(pod, placer));
  }

  void add_requests(PodSet& set, std::size_t index, const TopologyBinder& topology) {
    const JobRequest::Part& part = request_->parts[index];
    std::vector<ResourceNeed> needs = (*catalog_)[part.cls].needs;
    std::erase_if(
        needs, [&](const ResourceNeed& need) { return config_->ignores(name_of(need.resource)); });
    const auto fault = count_devices(part.role->pod, *catalog_, needs);
    if (fault && !(workload_->existing && workload_->existing->is_admitted))
      refuse({Reason::kRejected}, fault->text, fault->remedy);
    for (const KueueConfig::ResourceGroup& group : queue_->member.groups) {
      PodSet::Request request{.resource_group =
                                  static_cast<std::size_t>(&group - queue_->member.groups.data())};
      std::erase_if(needs, [&](const ResourceNeed& need) {
        if (std::ranges::count(group.resources, name_of(need.resource)) == 0) return false;
        request.needs.push_back(need);
        return true;
      });
      if (request.needs.empty()) continue;
      bool any_suits = false;
      for (const KueueConfig::FlavorQuotas& each : group.flavors) {
        const KueueConfig::Flavor* flavor = config_->flavor(each.flavor);
        const bool suits = flavor != nullptr && topology.suits(index, *flavor);
        any_suits |= suits;
        request.ends_group = suits && topology.allows(index, *flavor, request.needs);
        if (request.ends_group)
          request.flavors.push_back(static_cast<int>(flavor - config_->flavors.data()));
      }
      if (!request.flavors.empty()) {
        set.requests.push_back(std::move(request));
      } else if (set.count > 0 && any_suits) {
        const TopologyBinder::Fault mismatch = topology.mismatch_of(index, queue_name());
        refuse({mismatch.reason}, mismatch.text, mismatch.remedy);
      } else if (set.count > 0) {
        refuse({Reason::kQueueQuota, request.needs.front().resource},
               fmt::format("no flavor of {} in {} suits its {}",
                           name_of(request.needs.front().resource), queue_name(), part.role->name),
               "make its selectors and tolerations suit one flavor's nodeLabels and nodeTaints");
      }
    }
    for (const ResourceNeed& need : needs) {
      if (need.resource == kPods || config_->ignores_undeclared || set.count == 0) continue;
      refuse({Reason::kQueueQuota, need.resource},
             fmt::format("it requests {}, which {} does not cover", name_of(need.resource),
                         queue_name()),
             "add it to coveredResources");
    }
  }

  [[nodiscard]] std::vector<PodTemplate> with_flavors(const std::vector<PodTemplate>& pods,
                                                      const PodSet::Request& request) const {
    if (pods.size() * request.flavors.size() > kMostFlavorChoices) {
      throw InputError(
          queue_->member.origin,
          fmt::format("one pod could get over {} mixtures of flavors", kMostFlavorChoices),
          "put resources that come together in one resource group");
    }
    std::vector<PodTemplate> all;
    for (const int flavor : request.flavors) {
      for (const PodTemplate& pod : pods)
        config_->flavors[flavor].inject_into(all.emplace_back(pod).constraints);
    }
    return all;
  }

  // The flavors that a dumped Workload was given. Empty unless every pod set's are known.
  [[nodiscard]] std::vector<std::uint32_t> dumped_choices() const {
    const ExistingGroup* existing = request_->existing_group;
    const auto* assigned =
        existing != nullptr ? std::any_cast<DumpedAdmission>(&existing->details) : nullptr;
    if (assigned == nullptr) return {};
    std::vector<std::uint32_t> choices;
    for (std::size_t index = 0; index < pod_sets_.size(); ++index) {
      const auto own = assigned->size() == 1
                           ? assigned->begin()
                           : assigned->find(pod_set_named_by(request_->parts[index].role->pod));
      if (own == assigned->end()) return {};
      std::size_t choice = 0;
      for (const PodSet::Request& request : pod_sets_[index].requests | std::views::reverse) {
        const auto name = own->second.flavors.find(name_of(request.needs.front().resource));
        if (name == own->second.flavors.end()) return {};
        const auto flavor = std::ranges::find(
            request.flavors, name->second, [&](int each) { return config_->flavors[each].name; });
        if (flavor == request.flavors.end()) return {};
        choice = choice * request.flavors.size() + (flavor - request.flavors.begin());
      }
      choices.push_back(static_cast<std::uint32_t>(choice));
    }
    return choices;
  }

  // Refuses a job that could never fit its queue's quota. Each request is tested alone, on top of
  // the earlier requests that have only one flavor.
  void check_against_quota() {
    const QuotaTree tree(*catalog_);
    Usage certain;
    for (const PodSet& set : pod_sets_) {
      for (const PodSet::Request& request : set.requests) {
        std::vector<FlavorAmount> excesses;
        for (const int flavor : request.flavors) {
          for (const auto& [resource, amount] : request.needs) {
            const FlavorAmount use{{flavor, resource}, Int128{amount} * set.count};
            const Int128 sum = amount_in(certain, use.flavor_resource) + use.amount;
            if (request.flavors.size() == 1) add_use(certain, use);
            if (sum <= tree.potential_available(index_of(spec_.queue), use.flavor_resource))
              continue;
            excesses.push_back({use.flavor_resource, sum});
            break;
          }
        }
        if (excesses.size() == request.flavors.size()) refuse_for_size(excesses.front(), tree);
      }
    }
  }

  void refuse_for_size(const FlavorAmount& use, const QuotaTree& tree) {
    const ResourceId resource = use.flavor_resource.resource;
    const Int128 most = tree.potential_available(index_of(spec_.queue), use.flavor_resource);
    refuse({Reason::kQueueQuota, resource},
           fmt::format("it needs {} {}, and {} can have at most {}", name_of(resource),
                       ResourceTable::quantity(resource, use.amount).text(), queue_name(),
                       ResourceTable::quantity(resource, most).text()),
           "make the job smaller, or raise the quota");
  }

  void note_unmodelled() {
    const JobTemplate& job_template = *request_->job_template;
    if (job_template.allocation && job_template.full_size() > job_template.workers()) {
      binding_.note(*request_, "",
                    "it allocates dynamically, which Kueue refuses in a SparkApplication",
                    "here its first executors count, and the later ones run outside the quota");
    }
    for (const char* name : {"job-min-parallelism", "max-exec-time-seconds", "elastic-job"}) {
      const std::string key = std::string(kKeyPrefix) + name;
      if (!workload_->label(key).empty())
        binding_.note(*request_, "", key + " is not modelled", "the job runs as if without it");
    }
  }

  [[nodiscard]] const std::string& name_of(ResourceId resource) const {
    return catalog_->resources().name(resource);
  }
  [[nodiscard]] std::string queue_name() const {
    return "the ClusterQueue " + in_quotes(queue_->member.name);
  }

  const JobRequest* request_;
  const Workload* workload_;
  Catalog* catalog_;
  const KueueConfig* config_;
  // Null if the ClusterQueue is missing, or is the assumed one that is as large as the cluster.
  const KueueConfig::ClusterQueue* queue_ = nullptr;
  GroupSpec spec_;
  std::vector<PodSet> pod_sets_;
  std::string local_queue_;
  GroupBinding binding_;
};

}  // namespace

std::string local_queue_of(const Workload& workload, bool placer_has_queues) {
  std::string named = queue_named_to(id_of(plugin()), workload, true);
  if (!named.empty() && placer_has_queues) return named;
  return workload.policy.queue.value_or(named.empty() ? std::string(kDefaultQueue) : named);
}

GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id) {
  return WorkloadBuilder(request, catalog, id).bind_group();
}

}  // namespace muster::kueue
