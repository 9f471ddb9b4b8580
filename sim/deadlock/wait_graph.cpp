#include "sim/deadlock/wait_graph.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

namespace muster {

std::size_t WaitGraph::number(Vertex vertex) {
  return numbers_.try_emplace(vertex, numbers_.size()).first->second;
}

void WaitGraph::add(Vertex waiter, Vertex awaited) {
  const std::size_t from = number(waiter);
  edges_.emplace_back(from, number(awaited));
}

std::vector<std::vector<JobId>> WaitGraph::cycles() const {
  const boost::adjacency_list<> graph(edges_.begin(), edges_.end(), numbers_.size());
  std::vector<std::size_t> component(numbers_.size());
  std::vector<std::vector<JobId>> jobs(boost::strong_components(graph, component.data()));
  for (const auto& [vertex, index] : numbers_) {
    if (const JobId* job = std::get_if<JobId>(&vertex)) jobs[component[index]].push_back(*job);
  }
  std::erase_if(jobs, [](const auto& each) { return each.size() < 2; });
  return jobs;
}

}  // namespace muster
