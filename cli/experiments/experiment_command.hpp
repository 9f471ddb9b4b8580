#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/experiments/ranks.hpp"
#include "formats/experiments/fingerprint.hpp"
#include "formats/inputs.hpp"
#include "planner/lab/lab.hpp"

namespace muster {

// What `compare` and `plan` share: threads, ranks, progress, and the folder of --out.
class ExperimentCommand : public Command {
 public:
  void declare(Flags& flags) override;
  ExitStatus execute(const CommonFlags& common, const Console& console) final;

 protected:
  // The scenarios that a Change can start from, and what is set in them all.
  struct Sources {
    std::vector<Inputs> inputs;
    std::vector<Override> overrides;

    // Adds every file that it reads to `files`.
    [[nodiscard]] Scenario derive(const Change& change, Fingerprint& files) const;
    [[nodiscard]] std::uint64_t fingerprint() const;
  };

  struct Answer {
    std::string text;
    std::string json;
    std::vector<std::string> warnings;
    // For --out, by name, besides summary.json. An empty one is removed if it is there.
    std::map<std::string, std::string> files;
    ExitStatus status = ExitStatus::kAnswered;
  };

  [[nodiscard]] virtual Sources read(const CommonFlags& common) = 0;
  [[nodiscard]] virtual Answer answer(Lab& lab, const CommonFlags& common) = 0;

  [[nodiscard]] const std::optional<std::string>& out() const { return out_; }

 private:
  [[nodiscard]] Answer work(const Ranks& ranks, const CommonFlags& common, const Console& console);
  void write_files(const Answer& answer) const;

  std::int64_t threads_ = 0;
  std::optional<std::string> out_;
};

}  // namespace muster
