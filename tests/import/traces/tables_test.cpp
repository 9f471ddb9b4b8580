#include "document/csv/csv_table.hpp"
#include "tests/support/replayed.hpp"

namespace muster::test {
namespace {

const char* const kColumns =
    "format: csv, columns: {submit: submit_time, runtime: secs, gpu: gpus}";

Texts jobs_of_csv(const std::string& text) { return jobs_in(text, kColumns); }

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
    EXPECT_THAT(jobs_of_csv(text),
                testing::ElementsAre("t 0 1.5: 1 x gpu 1", "t 60 2000: 1 x gpu 2"))
        << text;
  }
}

TEST(CsvTrace, NamesWhatItCannotReadWithCertainty) {
  for (const auto& [rows, message] : std::vector<std::pair<std::string, std::string>>{
           {"01/02/2024,5,1\n", "trace:2: submit_time is \"01/02/2024\""},
           {"1,\"1,234\",1\n",
            "trace:2: secs is \"1,234\", which could be thousands or a fraction"},
           {"1,5,1\n2,5,5,1\n", "trace:3: this row has 4 cells and the header has 3"},
           {"13/02/2024,5,1\n02/13/2024,5,1\n", "do not settle whether the day or the month"},
           {"2024-02-30,5,1\n", "which is no date"},
           {"2024-01-01 09:00 IST,5,1\n", "whose time zone ist is ambiguous"},
           {"1,5\n", "trace:2: this row has 2 cells"},
           {"1,5,\"1\n2,5,1\n", "trace:2: a quotation mark is never closed"},
           {"1,5,1\n2024-01-01,5,1\n",
            "trace:3: submit_time is \"2024-01-01\", but the column mixes"},
           {"23:59:00,5,1\n", "whole date"},
           {"46083.375,5,1\n", "spreadsheet's dates"},
           {"202603142105,5,1\n", "write a date like"},
           {"1,5,many\n", "trace:2: gpus is \"many\""},
           {"1,,1\n", "no job with a run time"}}) {
    EXPECT_THAT(
        error_of([&, &body = rows] { return jobs_of_csv("submit_time,secs,gpus\n" + body); }),
        testing::HasSubstr(message));
  }
  EXPECT_THAT(
      error_of([] { return jobs_of_csv("submit_time,secs,gpu\n1,5,1\n"); }),
      testing::AllOf(testing::StartsWith("s.yaml:1:"), testing::EndsWith("did you mean \"gpu\"?")));
}

TEST(CsvTrace, ReadsADateInEachUsualSpelling) {
  for (const char* date :
       {"2026-03-14 21:05", "2026/3/14 21:05:00", "20260314T210500Z", "14.03.2026 21:05",
        "14/03/26 21:05", "3/14/2026 9:05 PM", "03-14-2026 9:05:00 pm", "14-Mar-26 21:05",
        "14 March 2026, 21:05", "Mar 14th, 2026 at 9:05 p.m.", "Sat, 14 Mar 2026 22:05:00 +0100",
        "Sat Mar 14 21:05:00 UTC 2026", "2026-03-14 14:05 PDT", "2026-03-15 02:35:00+05:30",
        "2026-03-14 22:05 GMT+1", "2026-03-14 22:05:00 +0100 CET", "3/14/2026 9:05\u202fPM"}) {
    EXPECT_THAT(
        jobs_of_csv(fmt::format("submit_time;secs;gpus\n2026-03-14T21:00:00Z;1;1\n{};1;1\n", date)),
        testing::ElementsAre(testing::_, "t 300 1: 1 x gpu 1"))
        << date;
  }
}

TEST(CsvTrace, LetsTheOtherCellsSettleWhatOneLeavesOpen) {
  const auto second = [](const std::string& rows, const std::string& more = "") {
    return jobs_in("submit_time;secs;gpus\n" + rows, kColumns + more).at(1);
  };
  EXPECT_EQ(second("01/02/2026;1;1\n02/02/2026;1;1\n13/02/2026;1;1\n"), "t 86400 1: 1 x gpu 1");
  EXPECT_EQ(second("01/02/2026;1;1\n02/02/2026;1;1\n02/13/2026;1;1\n"), "t 2678400 1: 1 x gpu 1");
  EXPECT_EQ(second("01/02/2026;1;1\n02/02/2026;1;1\n", ", dateOrder: day-first"),
            "t 86400 1: 1 x gpu 1");
  EXPECT_EQ(second("0;0,5;1\n1;1,234;1\n"), "t 1 1.234: 1 x gpu 1");
  EXPECT_EQ(second("0;0,5;1\n1;1.234;1\n"), "t 1 1234: 1 x gpu 1");
  EXPECT_EQ(second("0;0.5;1\n1;1,234;1\n"), "t 1 1234: 1 x gpu 1");
  EXPECT_EQ(second("0;1;1\n1;1\u00a0234,5;1\nTotal;1235,5;2\n"), "t 1 1234.5: 1 x gpu 1");
}

TEST(CsvTrace, TakesTheUnitThatAHeaderStates) {
  const std::string table = "at,Run time (min),cpu_milli,memMiB,RAM\n0,2,500,64,1Gi\n";
  const std::string settings =
      "format: csv, columns: {submit: at, runtime: run time min, cpu: cpu_milli, memory: memMiB}";
  EXPECT_THAT(jobs_in(table, settings), testing::ElementsAre("t 0 120: 1 x cpu 500m, memory 64Mi"));
  EXPECT_THAT(with_trace(table, settings).notes.assumptions(),
              testing::Contains(testing::HasSubstr("\"memMiB\" has the unit Mi")));
  EXPECT_THAT(jobs_in(table,
                      "format: csv, columns: {submit: at, runtime: {column: run time min, unit: s},"
                      " memory: RAM}"),
              testing::ElementsAre("t 0 2: 1 x memory 1Gi"));
}

TEST(CsvTrace, DropsALastRowOfTotalsButNoJobWhoseNameEndsSo) {
  const std::string table = "name,submit_time,secs,gpus\na,0,5,1\n";
  EXPECT_EQ(jobs_of_csv(table + "Grand Total,0,5,1\n").size(), 1);
  EXPECT_EQ(jobs_of_csv(table + "daily-total,0,5,1\n").size(), 2);
}

TEST(CsvTrace, WarnsOfANameThatIsSpelledInTwoWays) {
  EXPECT_THAT(
      with_trace("submit_time,secs,gpus,team\n0,5,1,ml\n0,5,1,ML\n0,5,1,web\n",
                 kColumns + std::string(", groupBy: team"))
          .notes.warnings(),
      testing::ElementsAre(testing::EndsWith("\"ML\" counts as another than \"ml\": 1 row")));
}

TEST(CsvTrace, TakesReplicasAndRecordedStarts) {
  const std::string table = "in,from,to,waited,n,cpus\n10,25,85,15,3,12\n20,,,,1,1\n";
  EXPECT_THAT(
      jobs_in(table,
              "format: csv, columns: {submit: in, start: from, end: to, replicas: n, cpu: cpus}"),
      testing::ElementsAre("t 0+15 60: 3 x cpu 12"));
  EXPECT_THAT(jobs_in(table,
                      "format: csv, columns: {submit: in, wait: waited, end: to, replicas: n, cpu: "
                      "{column: cpus, total: true}}"),
              testing::ElementsAre("t 0+15 60: 3 x cpu 4"));
}

TEST(CsvTrace, ReadsWhatTheManualsSacctCommandPrints) {
  EXPECT_THAT(jobs_in("Submit|Start|End|Partition|NNodes|NCPUS\n"
                      "1772442000|1772442030|1772445630|gpu|2|64\n"
                      "1772442100|None|1772442200|gpu,cpu|1|1\n"
                      "1772442300|1772442300|Unknown|gpu|1|8\n",
                      "format: csv, columns: {submit: Submit, start: Start, end: End, queue: "
                      "Partition, replicas: NNodes, cpu: {column: NCPUS, total: true}}"),
              testing::ElementsAre("t 0+30 3600: 2 x cpu 32"));
}

TEST(CsvTrace, QueuesAndPrioritiesDecideWhoGoesFirst) {
  TempFolder folder;
  const auto scenario = [&](const std::string& scheduler, const std::string& rows) {
    return fmt::format(
        "scheduler: {}\nnodePools: [{{name: p, count: 1, allocatable: {{cpu: 1}}}}]\nworkloads: "
        "[{{name: t, trace: {{file: {},"
        " format: csv, columns: {{submit: at, runtime: s, cpu: c, queue: q, priority: p}}}}}}]\n",
        scheduler, folder.write("t.csv", "at,s,c,q,p\n" + rows));
  };
  // The short job comes second in the file, and waits for nothing only if its priority counts.
  for (const char* scheduler : {"kube", "volcano"})
    EXPECT_NEAR(Play(scenario(scheduler, "0,1000,1,,-5\n0,10,1,,20\n"))["wait.max"], 10, 3)
        << scheduler;
  const Scenario queued = scenario_of(scenario("volcano", "0,1,1,a,gold\n0,1,1,b,\n"));
  ASSERT_EQ(queued.workloads.size(), 2);
  EXPECT_EQ(queued.workloads[1].name + " " + queued.workloads[1].queue_setting(), "t-b b");
  EXPECT_THAT(queued.notes.warnings(),
              testing::IsSupersetOf({testing::HasSubstr("PriorityClass \"gold\""),
                                     testing::HasSubstr("queue \"b\"")}));
}

TEST(AlibabaTrace, SharesGpusAndSkipsPodsThatNeverRan) {
  EXPECT_THAT(
      jobs_in(
          "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,creation_time,deletion_time,"
          "scheduled_time\n"
          "a,500,64,1,460,,LS,10,100,30\nb,2000,64,2,1000,T4,BE,20,50,20\nc,1,1,0,0,,BE,30,40,\n",
          "format: alibaba-gpu-2023, groupBy: qos"),
      testing::ElementsAre(
          "t-BE 10+0 30: 1 x alibabacloud.com/gpu-milli 2000, cpu 2, memory 64Mi",
          "t-LS 0+20 70: 1 x alibabacloud.com/gpu-milli 460, cpu 500m, memory 64Mi"));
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
              testing::ElementsAre("t 0+9 100: 3 x cpu 1", "t 20+9 200: 2 x cpu 1"));
  EXPECT_THAT(jobs_in(log, "format: swf, groupBy: user, splitInto: {cpu: 2}"),
              testing::ElementsAre("t-7 0+9 100: 1 x cpu 2 1 x cpu 1", "t-8 20+9 200: 1 x cpu 2"));
  EXPECT_THAT(with_trace(log, "format: swf").notes.warnings(),
              testing::ElementsAre(testing::EndsWith("skipped for lack of a run time: 1 row")));
  EXPECT_THAT(error_of([] { return jobs_in("1 2 3\n", "format: swf"); }),
              testing::HasSubstr("trace:1: this line has 3 fields"));
}

TEST(NamedColumns, RefuseToReadATableWithNoneOfTheirNames) {
  const NamedColumns table("x,y\n1,2\n", {}, {"a", "b"});
  EXPECT_THROW(table.each_row([](const CsvRow&) {}), InputError);
}

}  // namespace
}  // namespace muster::test
