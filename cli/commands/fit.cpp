#include <algorithm>

#include "base/maps.hpp"
#include "cli/command.hpp"
#include "document/files.hpp"
#include "import/cloud/incident_reader.hpp"
#include "import/cloud/spot_trace_reader.hpp"
#include "import/traces/recognition.hpp"
#include "import/traces/standalone_trace.hpp"
#include "import/traces/trace_reader.hpp"
#include "models/cloud/advisor.hpp"
#include "report/fit/fit_report.hpp"
#include "report/text/notes_text.hpp"

namespace muster {
namespace {

const std::map<std::string, LifetimeModel> kLifetimeModels = {
    {"weibull", LifetimeModel::kWeibull},
    {"exponential", LifetimeModel::kExponential},
    {"empirical", LifetimeModel::kEmpirical}};

// To `fit`, csv is a list of interruptions, so a CSV of jobs has another name.
constexpr std::string_view kJobsFormat = "jobs";

class FitCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    std::vector<std::string> formats = {"skypilot", "bamboo", std::string(kLifetimesFormat),
                                        std::string(kIncidentsFormat), std::string(kJobsFormat)};
    append_to(formats, trace_formats());
    flags.choice({"--format", "", "Of the inputs, if it is not plain to see"}, format_, formats);
    flags.integer(
        {"--nodes", "N", "The size of the fleet behind a list of interruptions or incidents"},
        fleet_, 1, limits::kNodes);
    flags.choice({"--model", "", "For lifetimes (default weibull)"}, model_,
                 keys_of(kLifetimeModels));
    flags.integer({"--sizes", "N", "For jobs: the most sizes in a workload's model (default 20)"},
                  sizes_, 1, 10'000);
  }

  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    const auto seed = static_cast<std::uint64_t>(common.seed);
    const auto print = [&](const auto& fit) {
      *console.err << warnings_text(fit.notes.warnings());
      *console.out << (common.json() ? fit_json(fit) : fit_text(fit));
      return ExitStatus::kAnswered;
    };
    const auto band =
        common.inputs.size() == 1 ? lifetime_in_band(common.inputs.front()) : std::nullopt;
    if (!band) read(common.inputs);
    const std::string job_format = band ? "" : format_of_jobs(!common.overrides.empty());
    if (job_format.empty()) {
      if (!common.overrides.empty() || sizes_ > 0)
        throw InputError(command_, "--set and --sizes are for job traces", "leave them out");
      if (!band && has_incidents()) return print(fit_to_incidents(seed));
      return print(band ? fit_to_band(*band, common.inputs.front()) : fit_to_spot(seed));
    }
    if (fleet_ > 0 || !model_.empty())
      throw InputError(command_, "--model and --nodes are not for job traces", "leave them out");
    const StandaloneTrace trace =
        read_standalone_trace(files_, job_format, common.parsed_overrides());
    WorkloadModelOptions options{.date = trace.date, .seed = seed};
    if (sizes_ > 0) options.most_sizes = static_cast<int>(sizes_);
    return print(fit_workloads(trace.workloads, options, trace.notes));
  }

 private:
  void read(const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
      for (const std::string& path : files_at(input, {})) files_.add(path);
    }
  }

  // Nothing if the files are no job trace.
  [[nodiscard]] std::string format_of_jobs(bool has_settings) const {
    if (format_ == kJobsFormat || (format_ == "csv" && has_settings)) return "csv";
    if (!format_.empty())
      return format_ != "csv" && std::ranges::count(trace_formats(), format_) > 0 ? format_ : "";
    const std::string seen = trace_format_of(files_.first());
    return seen.empty() && has_settings ? "csv" : seen;
  }

  [[nodiscard]] bool has_incidents() const {
    return format_.empty() ? is_incident_log(files_.first()) : format_ == kIncidentsFormat;
  }

  [[nodiscard]] FittedFailureModel fit_to_incidents(std::uint64_t seed) const {
    if (!model_.empty()) throw InputError(command_, "--model is for lifetimes", "leave it out");
    return fit_failures(read_incidents(files_), static_cast<int>(fleet_), seed,
                        files_.first().origin);
  }

  static FittedSpotModel fit_to_band(const Distribution& lifetime, const std::string& band) {
    FittedSpotModel fit{"the Spot Advisor's band " + band, {.lifetime = lifetime}};
    fit.notes.warn({}, kAdvisorWarning);
    return fit;
  }

  [[nodiscard]] FittedSpotModel fit_to_spot(std::uint64_t seed) const {
    std::vector<SpotTrace> traces;
    std::vector<ObservedLife> lives;
    files_.each([&](const TraceFile& each) {
      const auto& [file, text] = each;
      const std::string format = format_.empty() ? spot_format_of(text, file) : format_;
      if (format == kLifetimesFormat) {
        append_to(lives, read_lifetimes(text, file));
      } else {
        traces.push_back(read_spot_trace(text, file, Value::scalar(file, "format", format)));
      }
    });
    if (!traces.empty() && !lives.empty())
      throw InputError(command_, "the inputs mix traces and lifetimes", "give one kind at a time");
    if (traces.empty() ? fleet_ > 0 : !model_.empty())
      throw InputError(command_, "--model is for lifetimes, and --nodes for traces",
                       "leave it out");
    if (!traces.empty()) return fit_market(traces, static_cast<int>(fleet_), seed);
    return fit_lifetimes(std::move(lives), kLifetimeModels.at(model_.empty() ? "weibull" : model_),
                         files_.first().origin);
  }

  Origin command_ = Origin::of("muster fit");
  std::string format_;
  std::string model_;
  std::int64_t fleet_ = 0;
  std::int64_t sizes_ = 0;
  TraceFiles files_{ReadObserver()};
};

}  // namespace

std::unique_ptr<Command> fit_command() { return std::make_unique<FitCommand>(); }

}  // namespace muster
