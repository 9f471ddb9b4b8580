#include "cli/command.hpp"
#include "formats/cloud/spot_trace_reader.hpp"
#include "formats/files.hpp"
#include "formats/traces/csv_table.hpp"
#include "models/cloud/advisor.hpp"
#include "models/maps.hpp"
#include "report/fit_report.hpp"
#include "report/notes_text.hpp"

namespace muster {
namespace {

const std::map<std::string, LifetimeModel> kLifetimeModels = {
    {"weibull", LifetimeModel::kWeibull},
    {"exponential", LifetimeModel::kExponential},
    {"empirical", LifetimeModel::kEmpirical}};

class FitCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.choice({"--format", "", "Of the inputs, if it is not plain to see"}, format_,
                 {"skypilot", "bamboo", "csv", std::string(kLifetimesFormat)});
    flags.integer({"--nodes", "N", "The size of the fleet behind a list of interruptions"}, fleet_,
                  1, limits::kNodes);
    flags.choice({"--model", "", "For lifetimes (default weibull)"}, model_,
                 keys_of(kLifetimeModels));
  }

  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    if (!common.overrides.empty())
      throw InputError(Origin::of("--set"), "fit reads no scenario", "leave it out");
    const SpotFit fit = fit_to(common.inputs, static_cast<std::uint64_t>(common.seed));
    *console.err << warnings_text(fit.notes.warnings());
    *console.out << (common.json() ? fit_json : fit_text)(fit);
    return ExitStatus::kAnswered;
  }

 private:
  SpotFit fit_to(const std::vector<std::string>& inputs, std::uint64_t seed) {
    if (const auto lifetime = lifetime_in_band(inputs.front()); lifetime && inputs.size() == 1) {
      SpotFit fit{"the Spot Advisor's band " + inputs.front(), {.lifetime = *lifetime}};
      fit.notes.warn({}, kAdvisorWarning);
      return fit;
    }
    for (const std::string& input : inputs) {
      for (const std::string& path : files_at(input, {})) read(path);
    }
    const Origin command = Origin::of("muster fit");
    if (!traces_.empty() && !lives_.empty())
      throw InputError(command, "the inputs mix traces and lifetimes", "give one kind at a time");
    if (traces_.empty() ? fleet_ > 0 : !model_.empty())
      throw InputError(command, "--model is for lifetimes, and --nodes for traces", "leave it out");
    if (!traces_.empty()) return fit_market(traces_, static_cast<int>(fleet_), seed);
    return fit_lifetimes(std::move(lives_), kLifetimeModels.at(model_.empty() ? "weibull" : model_),
                         Origin::of(inputs.front()));
  }

  void read(const std::string& path) {
    const Origin file = Origin::of(path == kStandardInput ? "<stdin>" : path);
    const std::string text = read_text_file(path, {});
    const std::string format = format_.empty() ? spot_format_of(text, file) : format_;
    if (format == kLifetimesFormat) {
      std::ranges::copy(read_lifetimes(text, file), std::back_inserter(lives_));
    } else {
      traces_.push_back(
          read_spot_trace(text, file, {Value::Kind::kScalar, file, "format", format}));
    }
  }

  std::string format_;
  std::string model_;
  std::int64_t fleet_ = 0;
  std::vector<SpotTrace> traces_;
  std::vector<ObservedLife> lives_;
};

}  // namespace

std::unique_ptr<Command> fit_command() { return std::make_unique<FitCommand>(); }

}  // namespace muster
