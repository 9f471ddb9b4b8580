#include "base/limits.hpp"
#include "cli/command.hpp"
#include "import/inputs.hpp"
#include "report/check/render_report.hpp"
#include "report/text/notes_text.hpp"

namespace muster {
namespace {

class RenderCommand final : public Command {
 public:
  [[nodiscard]] std::vector<std::string> formats() const override {
    return {"table", "json", "yaml"};
  }

  void declare(Flags& flags) override {
    flags.integer({"--attempt", "N", "Show the pods of this attempt (default 1)"}, attempt_, 1,
                  limits::kRetries + 1);
  }

  ExitStatus execute(const CommonFlags& common, const Console& console) override {
    const std::vector<Override> overrides = common.parsed_overrides();
    Rendering rendering(Inputs::read(common.inputs, {}, ReadFor::kRender).scenario(overrides));
    rendering.require_workloads();
    const std::vector<RenderedJob> jobs = rendering.jobs_at(static_cast<int>(attempt_));
    std::string text;
    if (common.format == "table") {
      text = render_text(jobs) + notes_text(rendering.scenario());
    } else {
      text = common.json() ? render_json(jobs) : render_yaml(jobs);
    }
    *console.err << warnings_text(rendering.notes().warnings());
    *console.out << text;
    return ExitStatus::kAnswered;
  }

 private:
  std::int64_t attempt_ = 1;
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace muster
