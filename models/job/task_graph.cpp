#include "models/job/task_graph.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <map>

#include "base/maps.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

// An edge leads from a task to one that it waits for.
using Waits = boost::adjacency_list<boost::setS, boost::vecS, boost::directedS>;

Waits waits_of(const std::vector<GraphTask>& tasks) {
  std::map<std::string, std::size_t> places;
  for (const GraphTask& task : tasks) {
    if (!places.try_emplace(task.name, places.size()).second)
      throw InputError(task.origin, "two tasks are called " + in_quotes(task.name),
                       "rename one of them");
  }
  Waits waits(tasks.size());
  for (const GraphTask& task : tasks) {
    for (const std::string& name : task.after) {
      if (!places.contains(name))
        throw InputError(task.origin, "there is no task " + in_quotes(name),
                         suggestion(name, keys_of(places)));
      boost::add_edge(places[task.name], places[name], waits);
    }
  }
  return waits;
}

class Sorter : public boost::default_dfs_visitor {
 public:
  Sorter(const std::vector<GraphTask>& tasks, TaskGraph& graph) : tasks_(&tasks), graph_(&graph) {}

  void discover_vertex(std::size_t task, const Waits& /*waits*/) { trail_.push_back(task); }

  void examine_edge(Waits::edge_descriptor edge, const Waits& waits) {
    graph_->followers[boost::target(edge, waits)].push_back(boost::source(edge, waits));
  }

  void back_edge(Waits::edge_descriptor edge, const Waits& waits) {
    const GraphTask& first = (*tasks_)[boost::target(edge, waits)];
    std::string cycle;
    for (auto task = std::ranges::find(trail_, boost::target(edge, waits)); task != trail_.end();
         ++task)
      cycle += (*tasks_)[*task].name + " after ";
    throw InputError(first.origin,
                     "these tasks wait for each other in a cycle: " + cycle + first.name,
                     "remove one of the links");
  }

  void finish_vertex(std::size_t task, const Waits& /*waits*/) {
    trail_.pop_back();
    graph_->order.push_back(task);
  }

 private:
  const std::vector<GraphTask>* tasks_;
  TaskGraph* graph_;
  std::vector<std::size_t> trail_;
};

}  // namespace

TaskGraph sort_tasks(const std::vector<GraphTask>& tasks) {
  TaskGraph graph;
  graph.followers.resize(tasks.size());
  boost::depth_first_search(waits_of(tasks), boost::visitor(Sorter(tasks, graph)));
  return graph;
}

}  // namespace muster
