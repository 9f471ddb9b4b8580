#include "analysis/explain/contention.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/edmonds_karp_max_flow.hpp>
#include <map>
#include <set>

#include "base/text.hpp"
#include "models/kube/pool_name.hpp"
#include "scheduler/core/placement/eligibility.hpp"

namespace muster {
namespace {

// The nodes that one set of roles may use.
struct NodeSet {
  Eigen::ArrayXd idle;
  std::set<std::string> pools;
};

using NodeSets = std::map<std::vector<bool>, NodeSet>;

NodeSets node_sets_for(const std::vector<ExplainContext::UnplacedPods>& unplaced_pods,
                       const RunState& world) {
  const NodeTable& nodes = world.cluster.nodes();
  const int resources = world.compiled->resources().size();
  EligibilityTable eligibility(nodes);
  NodeSets node_sets;
  for (const NodeId node : nodes.slots()) {
    if (nodes.kind_of(node) == NodeTable::kVacant) continue;
    std::vector<bool> users;
    for (const ExplainContext::UnplacedPods& unplaced : unplaced_pods) {
      const PodClass& cls = world.cluster.catalog()[unplaced.role->cls];
      users.push_back(eligibility.of(cls)[nodes.kind_of(node)].allowed() &&
                      nodes.could_hold(node, cls));
    }
    NodeSet& node_set =
        node_sets.try_emplace(users, NodeSet{Eigen::ArrayXd::Zero(resources)}).first->second;
    node_set.pools.insert(listed_name(*world.machines[node].plan->pool));
    for (ResourceId resource = 0; resource < resources; ++resource) {
      node_set.idle[resource] +=
          static_cast<double>(std::max<std::int64_t>(0, nodes.idle(node, resource)));
    }
  }
  return node_sets;
}

class FlowNetwork {
 public:
  static constexpr std::size_t kSource = 0;
  static constexpr std::size_t kSink = 1;

  explicit FlowNetwork(std::size_t vertices) : graph_(vertices) {}

  void connect(std::size_t from, std::size_t to, double capacity) {
    const auto forth = boost::add_edge(from, to, Arc{capacity}, graph_).first;
    const auto back = boost::add_edge(to, from, Arc{}, graph_).first;
    graph_[forth].reverse = back;
    graph_[back].reverse = forth;
  }

  // For each vertex, whether it is on the source's side of the minimum cut.
  std::vector<bool> minimum_cut() {
    std::vector<boost::default_color_type> colours(boost::num_vertices(graph_));
    std::vector<Edge> parents(colours.size());
    boost::edmonds_karp_max_flow(graph_, kSource, kSink, boost::get(&Arc::capacity, graph_),
                                 boost::get(&Arc::residual, graph_),
                                 boost::get(&Arc::reverse, graph_), colours.data(), parents.data());
    std::vector<bool> reached;
    reached.reserve(colours.size());
    for (const auto colour : colours) reached.push_back(colour != boost::white_color);
    return reached;
  }

 private:
  using Edge =
      boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::directedS>::edge_descriptor;

  struct Arc {
    double capacity = 0;
    double residual = 0;
    Edge reverse;
  };

  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Arc> graph_;
};

std::vector<bool> cut_for(const std::vector<double>& demands, const NodeSets& node_sets,
                          ResourceId resource) {
  FlowNetwork network(2 + demands.size() + node_sets.size());
  for (std::size_t role = 0; role < demands.size(); ++role)
    network.connect(FlowNetwork::kSource, 2 + role, demands[role]);
  std::size_t vertex = 2 + demands.size();
  for (const auto& [users, node_set] : node_sets) {
    for (std::size_t role = 0; role < users.size(); ++role) {
      if (users[role]) network.connect(2 + role, vertex, 2 * demands[role]);
    }
    network.connect(vertex++, FlowNetwork::kSink, node_set.idle[resource]);
  }
  return network.minimum_cut();
}

// Roles that are short because no node would take them are added to `without_nodes` instead.
std::optional<std::string> shortage_of(
    ResourceId resource, const std::vector<ExplainContext::UnplacedPods>& unplaced_pods,
    const NodeSets& node_sets, const Catalog& catalog, std::set<std::string>& without_nodes) {
  std::vector<double> demands;
  demands.reserve(unplaced_pods.size());
  for (const auto& [role, pods] : unplaced_pods)
    demands.push_back(static_cast<double>(catalog[role->cls].request[resource]) * pods);
  const std::vector<bool> starved = cut_for(demands, node_sets, resource);
  std::size_t vertex = 2;
  std::set<std::string> roles;
  double needed = 0;
  for (std::size_t role = 0; role < unplaced_pods.size(); ++role) {
    if (!starved[vertex++]) continue;
    roles.insert(unplaced_pods[role].role->role->name);
    needed += demands[role];
  }
  std::set<std::string> pools;
  double idle = 0;
  for (const auto& [users, node_set] : node_sets) {
    if (!starved[vertex++]) continue;
    pools.insert(node_set.pools.begin(), node_set.pools.end());
    idle += node_set.idle[resource];
  }
  if (pools.empty()) without_nodes.insert(roles.begin(), roles.end());
  if (roles.empty() || pools.empty()) return std::nullopt;
  const ResourceTable& resources = catalog.resources();
  return fmt::format("shortage of {}: {} {} {}, with {} needed and {} free",
                     resources.name(resource), fmt::join(roles, " and "),
                     roles.size() > 1 ? "compete for" : "can use", fmt::join(pools, ", "),
                     amount_text(resources, resource, needed),
                     amount_text(resources, resource, idle));
}

}  // namespace

std::vector<std::string> find_shortages(
    const std::vector<ExplainContext::UnplacedPods>& unplaced_pods, const RunState& world) {
  const NodeSets node_sets = node_sets_for(unplaced_pods, world);
  std::vector<std::string> sentences;
  std::set<std::string> without_nodes;
  for (ResourceId resource = 0; resource < world.compiled->resources().size(); ++resource) {
    if (auto sentence =
            shortage_of(resource, unplaced_pods, node_sets, world.cluster.catalog(), without_nodes))
      sentences.push_back(std::move(*sentence));
  }
  if (!without_nodes.empty()) {
    sentences.insert(sentences.begin(), fmt::format("no node could take the {}, even empty",
                                                    fmt::join(without_nodes, " or the ")));
  }
  return sentences;
}

}  // namespace muster
