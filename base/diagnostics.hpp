#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace muster {

// Where a value was written: a line of a file, or a flag (which has no line).
struct Origin {
  std::shared_ptr<const std::string> source;
  int line = 0;

  static Origin of(std::string source, int line = 0);

  [[nodiscard]] Origin at_line(int other) const { return {source, other}; }

  // "file:line", "file", or nothing for a value that muster supplied.
  [[nodiscard]] std::string text() const;
};

// A fault in what the user supplied. It reads "file:line: what is wrong; what to do".
class InputError : public std::runtime_error {
 public:
  InputError(const Origin& origin, std::string_view fault, std::string_view remedy);

  [[nodiscard]] const Origin& origin() const { return parts_->origin; }
  [[nodiscard]] const std::string& fault() const { return parts_->fault; }
  [[nodiscard]] const std::string& remedy() const { return parts_->remedy; }

 private:
  struct Parts {
    Origin origin;
    std::string fault;
    std::string remedy;
  };

  // Shared, because copying an exception must not throw.
  std::shared_ptr<const Parts> parts_;
};

// A setting that its framework accepts, and that does not do what it seems to.
struct Misconfiguration {
  // The rule of `check` that reports it.
  std::string rule;
  Origin origin;
  std::string fault;
  std::string remedy;

  [[nodiscard]] std::string text() const { return fault + "; " + remedy; }
};

// The warnings and assumptions that are printed with an answer. Each sentence is kept once, in
// order of first mention.
class Notes {
 public:
  // While a Subject exists, warnings are about the job or pod NAMESPACE/NAME, and begin with
  // `title` if there is one.
  class Subject {
   public:
    Subject(Notes& notes, std::string name, std::string title = "");
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;
    ~Subject();

   private:
    Notes* notes_;
  };

  void warn(const Origin& origin, std::string_view text);
  // The same for a warning that `check` reports as a finding, and so drops from its warnings.
  void warn_of_finding(const Origin& origin, std::string_view text);
  void forget_findings();
  // Warns of a misspelt key, and keeps it for the job that is being read.
  void warn_of_key(Misconfiguration key);
  // The keys since the last call. `check` must report them, as it drops their warnings.
  [[nodiscard]] std::vector<Misconfiguration> take_misspelt_keys();
  // Leaves the keys since the last call as warnings, because they belong to no job.
  void forget_misspelt_keys() { misspelt_keys_.clear(); }
  // Forgets the warnings that are only about subjects for which `matters` is false.
  void keep_subjects(const std::function<bool(const std::string&)>& matters);
  // Records a default that bears on the answer.
  void assume(std::string text);
  // Records a default that shapes pods, and so bears even on an answer that simulates nothing.
  void assume_of_pods(std::string text);

  void forget_assumptions_of_time();
  void forget_assumptions() { assumptions_.clear(); }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] const std::vector<std::string>& assumptions() const { return assumptions_; }

 private:
  [[nodiscard]] std::string sentence_of(const Origin& origin, std::string_view text) const;

  std::string subject_;
  std::string title_;
  // The subjects of each warning. The empty name stands for the cluster.
  std::map<std::string, std::set<std::string>> subjects_;
  std::set<std::string> seen_;
  std::set<std::string> of_pods_;
  std::set<std::string> findings_;
  // Each with the sentence of its warning.
  std::vector<std::pair<Misconfiguration, std::string>> misspelt_keys_;
  std::vector<std::string> warnings_;
  std::vector<std::string> assumptions_;
};

}  // namespace muster
