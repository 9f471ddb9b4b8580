#include "report/backtest/backtest_report.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace muster {
namespace {

std::string show_error(std::optional<double> error) {
  if (!error) return "-";
  return *error == 0 ? "0%" : fmt::format("{:+.1f}%", *error * 100);
}

void add_statistics(TextTable& table, const std::string& what, const TimePairs& pairs,
                    bool mean_alone) {
  if (pairs.jobs() == 0) return;
  for (const TimePairs::Statistic& each : pairs.statistics()) {
    if (each.name == "p99" || (mean_alone && each.name != "mean")) continue;
    table.add({what + ", " + each.name, show_seconds(each.recorded), show_seconds(each.simulated),
               show_error(each.error())});
  }
}

std::string job_by_job(std::string_view what, const TimePairs& pairs) {
  return fmt::format("Over {}, a job's {} is off by {} on average.", counted(pairs.jobs(), "job"),
                     what, show_seconds(pairs.mean_absolute_error()));
}

}  // namespace

TextTable backtest_table(const Backtest& backtest, std::vector<std::string> header) {
  TextTable table(1);
  table.add(std::move(header));
  add_statistics(table, "Wait", backtest.all().wait, false);
  add_statistics(table, "Run time", backtest.all().runtime, backtest.runtimes_are_inputs());
  return table;
}

std::vector<std::string> backtest_remarks(const Backtest& backtest) {
  const auto& [wait, runtime] = backtest.all();
  std::vector<std::string> remarks;
  if (wait.jobs() > 0) remarks.push_back(job_by_job("wait", wait));
  if (wait.incomplete > 0) {
    remarks.push_back(fmt::format("{} never started in the simulation, so the wait is a floor.",
                                  counted(wait.incomplete, "job")));
  }
  if (runtime.jobs() == 0) return remarks;
  if (runtime.mean_absolute_error() > 0) remarks.push_back(job_by_job("run time", runtime));
  if (runtime.incomplete > 0) {
    remarks.push_back(fmt::format("Run times leave out {} that did not succeed in the simulation.",
                                  counted(runtime.incomplete, "job")));
  }
  if (backtest.runtimes_are_inputs())
    remarks.emplace_back("The recorded run times are inputs, so their agreement proves nothing.");
  return remarks;
}

std::string backtest_text(const Backtest& backtest, std::uint64_t seed) {
  const std::string title = fmt::format("BACK-TEST (seed {})", seed);
  return backtest_table(backtest, {title, "RECORDED", "SIMULATED", "ERROR"}).text() +
         joined(backtest_remarks(backtest), "\n") + "\n";
}

}  // namespace muster
