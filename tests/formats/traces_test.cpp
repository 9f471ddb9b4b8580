#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

const char* const kColumns =
    "format: csv, columns: {submit: submit_time, runtime: secs, gpu: gpus}";

Scenario with_trace(const std::string& text, const std::string& settings) {
  TempFolder folder;
  return scenario_of(fmt::format("workloads: [{{name: t, trace: {{file: {}, {}}}}}]",
                                 folder.write("trace", text), settings));
}

// "workload submit runtime: pods" for each job.
Texts jobs_in(const std::string& text, const std::string& settings = kColumns) {
  Texts jobs;
  for (const Workload& workload : with_trace(text, settings).workloads) {
    for (const Submission& each : std::get<Submissions>(workload.arrivals.pattern)) {
      std::string job = fmt::format("{} {} {}:", workload.name, to_seconds(each.time),
                                    to_seconds(each.runtime.value_or(-1)));
      for (const Role& role : workload.forms[each.form].roles) {
        job += fmt::format(" {} x {}", role.replicas, describe(requests_of(role.pod)));
      }
      jobs.push_back(job);
    }
  }
  return jobs;
}

TEST(CsvTrace, ReadsTheSameJobsHoweverTheFileWasSaved) {
  for (const char* text :
       {"submit_time,secs,gpus\n100,1.5,1\n160,2000,2\n",
        "gpus,note,secs,submit_time\n2,\"a, \"\"b\"\"\nc\",2000,160\n1,,1.5,100",
        "\xEF\xBB\xBFsubmit_time,secs,gpus\r\n100,1.5,1\r\n\r\n,,\r\n160,2000.0,2\r\n",
        "submit_time,secs,gpus\n100,0 days 00:00:01.5,1\n-1,9,9\nNone,9,9\n160,0-00:33:20,2\n",
        "submit_time,secs,gpus\r100,1.5,1\r160,2000,2\r",
        "Job export\n\nSubmit Time;SECS; GPUs \n100;1,5;1\n160;2.000,0;2\n",
        "submit_time\tsecs\tgpus\n2024-01-01 "
        "23:59:30\t1500ms\t1\n2024-01-02T01:00:30+01:00\t0:33:20\t2\n",
        "submit_time,secs,gpus\n90,,4\n100,1.5,1\nsubmit_time,secs,gpus\n160,\"2,000.0\",2\n170,NA,"
        "1\n"}) {
    EXPECT_THAT(jobs_in(text), testing::ElementsAre("t 0 1.5: 1 x gpu 1", "t 60 2000: 1 x gpu 2"))
        << text;
  }
}

TEST(CsvTrace, NamesWhatItCannotReadWithCertainty) {
  for (const auto& [rows, message] : std::vector<std::pair<std::string, std::string>>{
           {"01/02/2024,5,1\n", "trace:2: submit_time is \"01/02/2024\""},
           {"1,\"1,234\",1\n",
            "trace:2: secs is \"1,234\", which could be thousands or a fraction"},
           {"1,5,1\n2,5,5,1\n", "trace:3: this row has 4 cells and the header has 3"},
           {"1,5\n", "trace:2: this row has 2 cells"},
           {"1,5,\"1\n2,5,1\n", "trace:2: a quotation mark is never closed"},
           {"1,5,1\n2024-01-01,5,1\n",
            "trace:3: submit_time is \"2024-01-01\", but the column mixes"},
           {"23:59:00,5,1\n", "whole date"},
           {"46083.375,5,1\n", "spreadsheet's dates"},
           {"1,5,many\n", "trace:2: gpus is \"many\""},
           {"1,,1\n", "no job with a run time"}}) {
    EXPECT_THAT(error_of([&, &body = rows] { return jobs_in("submit_time,secs,gpus\n" + body); }),
                testing::HasSubstr(message));
  }
  EXPECT_THAT(
      error_of([] { return jobs_in("submit_time,secs,gpu\n1,5,1\n"); }),
      testing::AllOf(testing::StartsWith("s.yaml:1:"), testing::EndsWith("did you mean \"gpu\"?")));
}

TEST(CsvTrace, SplitsGroupsAndScales) {
  EXPECT_THAT(jobs_in("at,ms,g,mib,team\n5,1000,20,10240,b\n7,2000,8,64,a\n",
                      "format: csv, groupBy: team, splitInto: {gpu: 8}, columns: {submit: {column: "
                      "at, unit: m},"
                      " runtime: {column: ms, unit: ms}, gpu: g, memory: {column: mib, unit: Mi}}"),
              testing::ElementsAre("t-a 120 2: 1 x gpu 8, memory 64Mi",
                                   "t-b 0 1: 2 x gpu 8, memory 4Gi 1 x gpu 4, memory 2Gi"));
}

TEST(SwfTrace, GivesAPodForEachCpuAskedAndCountsWhatItSkips) {
  const std::string log =
      "; Version: 2.2\n"
      "1 50 9 100 4 -1 -1  3 -1 -1 1 7 1 -1 -1 1 -1 -1\r\n"
      "2 60 9  -1 4 -1 -1  4 -1 -1 1 7 1 -1 -1 1 -1 -1\n\n"
      "3 70 9 200 2 -1 -1 -1 -1 -1 1 8 1 -1 -1 1 -1 -1 more\n";
  EXPECT_THAT(jobs_in(log, "format: swf"),
              testing::ElementsAre("t 0 100: 3 x cpu 1", "t 20 200: 2 x cpu 1"));
  EXPECT_THAT(jobs_in(log, "format: swf, groupBy: user, splitInto: {cpu: 2}"),
              testing::ElementsAre("t-7 0 100: 1 x cpu 2 1 x cpu 1", "t-8 20 200: 1 x cpu 2"));
  EXPECT_THAT(with_trace(log, "format: swf").notes.warnings(),
              testing::ElementsAre(testing::EndsWith("skipped for lack of a run time: 1 row")));
  EXPECT_THAT(error_of([] { return jobs_in("1 2 3\n", "format: swf"); }),
              testing::HasSubstr("trace:1: this line has 3 fields"));
}

}  // namespace
}  // namespace muster::test
