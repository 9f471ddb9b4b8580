#include "models/job/stage_graph.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace muster {
namespace {

// With this many bundles for each slot, a stage's last round of bundles is at most 3 % of its time.
constexpr std::size_t kBundlesPerSlot = 32;
constexpr std::size_t kFewestBundles = 4096;

void add_bundles(std::vector<Millis>& times, const std::vector<Millis>& tasks, std::size_t most) {
  const std::size_t first = times.size();
  const std::size_t bundles = std::min(tasks.size(), most);
  times.resize(first + bundles);
  for (std::size_t i = 0; i < tasks.size(); ++i)
    times[first + i * bundles / tasks.size()] += tasks[i];
}

std::vector<std::size_t> in_order_of_completion(const std::vector<RecordedStage>& stages) {
  std::vector<std::size_t> order(stages.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t each) { return stages[each].completed; });
  return order;
}

void link_shuffles(StageGraph& graph, const std::vector<RecordedStage>& recorded) {
  std::map<int, std::size_t> writers;
  for (std::size_t index = 0; index < recorded.size(); ++index) {
    StageGraph::Stage& stage = graph.stages[index];
    for (const int input : recorded[index].inputs) {
      const auto writer = writers.find(input);
      if (writer == writers.end() || graph.stages[writer->second].rank >= stage.awaits) continue;
      stage.reads.push_back(writer->second);
    }
    writers[recorded[index].output] = index;
  }
}

// Goes from the last stage to the first, so that a reader's own descendants are known.
void note_readers(StageGraph& graph) {
  for (std::size_t index = graph.stages.size(); index-- > 0;) {
    StageGraph::Stage& reader = graph.stages[index];
    reader.last_descendant = std::max(reader.last_descendant, index);
    for (const std::size_t read : reader.reads) {
      StageGraph::Stage& writer = graph.stages[read];
      writer.writes_shuffle = true;
      writer.last_reader = std::max(writer.last_reader, index);
      writer.last_descendant = std::max(writer.last_descendant, reader.last_descendant);
    }
  }
}

std::size_t first_submitted_from(const std::vector<RecordedStage>& stages, Millis time) {
  if (time == kNever) return std::numeric_limits<std::size_t>::max();
  return std::ranges::lower_bound(stages, time, {}, &RecordedStage::submitted) - stages.begin();
}

}  // namespace

Millis StageGraph::gaps() const {
  Millis sum = gap_at_end;
  for (const Stage& stage : stages) sum += stage.gap_before;
  return sum;
}

std::size_t StageGraph::widest() const {
  // By rank: the tasks of all stages below it.
  std::vector<std::size_t> done(stages.size() + 1);
  for (const Stage& stage : stages) done[stage.rank + 1] = stage.end_task - stage.first_task;
  std::partial_sum(done.begin(), done.end(), done.begin());
  std::size_t most = 0;
  for (const Stage& stage : stages) most = std::max(most, stage.end_task - done[stage.awaits]);
  return most;
}

StageGraph graph_of(std::vector<RecordedStage> stages, Millis began, Millis ended,
                    std::size_t slots) {
  std::erase_if(stages, [](const RecordedStage& stage) { return stage.tasks.empty(); });
  std::ranges::stable_sort(stages, {}, &RecordedStage::submitted);
  const std::vector<std::size_t> order = in_order_of_completion(stages);
  StageGraph graph{.recorded_time = ended - began};
  graph.stages.resize(stages.size());
  Millis busy_until = began;
  std::size_t awaits = 0;
  for (std::size_t index = 0; index < stages.size(); ++index) {
    const RecordedStage& recorded = stages[index];
    while (order[awaits] < index && stages[order[awaits]].completed <= recorded.submitted) ++awaits;
    StageGraph::Stage& stage = graph.stages[index];
    stage.awaits = awaits;
    stage.writes_shuffle = recorded.writes_shuffle;
    stage.cached_until = first_submitted_from(stages, recorded.uncached);
    stage.gap_before = std::max<Millis>(0, recorded.submitted - busy_until);
    busy_until = std::max(busy_until, recorded.completed);
    stage.first_task = graph.task_times.size();
    add_bundles(graph.task_times, recorded.tasks,
                std::max(kFewestBundles, kBundlesPerSlot * slots));
    stage.end_task = graph.task_times.size();
    graph.stages[order[index]].rank = index;
  }
  graph.gap_at_end = std::max<Millis>(0, ended - busy_until);
  link_shuffles(graph, stages);
  note_readers(graph);
  return graph;
}

StageGraph graph_of(std::span<const StageShape> shapes, std::span<const WorkPhase> phases,
                    Millis runtime, int executors) {
  StageGraph graph{.recorded_time = runtime};
  for (const WorkPhase& phase : phases) {
    const int busy = std::min(executors, phase.width);
    for (const StageShape& shape : shapes) {
      const std::size_t index = graph.stages.size();
      const int tasks = (shape.waves * phase.width + busy - 1) / busy * busy;
      const double work = static_cast<double>(runtime) * phase.share * shape.share * phase.width;
      StageGraph::Stage stage{.first_task = graph.task_times.size(),
                              .end_task = graph.task_times.size() + tasks,
                              .rank = index,
                              .awaits = index,
                              .width = phase.width};
      if (index > 0 && graph.stages.back().writes_shuffle) stage.reads = {index - 1};
      stage.writes_shuffle = shape.writes_shuffle;
      graph.task_times.resize(stage.end_task, static_cast<Millis>(std::ceil(work / tasks)));
      graph.stages.push_back(std::move(stage));
    }
  }
  note_readers(graph);
  return graph;
}

}  // namespace muster
