#include "base/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace muster {
namespace {

std::string located(const Origin& origin, std::string_view text) {
  return origin.source ? fmt::format("{}: {}", origin.text(), text) : std::string(text);
}

}  // namespace

Origin Origin::of(std::string source, int line) {
  return {std::make_shared<const std::string>(std::move(source)), line};
}

std::string Origin::text() const {
  if (!source) return "";
  return line > 0 ? fmt::format("{}:{}", *source, line) : *source;
}

InputError::InputError(const Origin& origin, std::string_view fault, std::string_view remedy)
    : std::runtime_error(located(origin, fmt::format("{}; {}", fault, remedy))),
      parts_(
          std::make_shared<const Parts>(Parts{origin, std::string(fault), std::string(remedy)})) {}

Notes::Subject::Subject(Notes& notes, std::string name, std::string title) : notes_(&notes) {
  notes.subject_ = std::move(name);
  notes.title_ = std::move(title);
}

Notes::Subject::~Subject() {
  notes_->subject_.clear();
  notes_->title_.clear();
}

std::string Notes::sentence_of(const Origin& origin, std::string_view text) const {
  return title_.empty() ? located(origin, text)
                        : located(origin, fmt::format("{}: {}", title_, text));
}

void Notes::warn(const Origin& origin, std::string_view text) {
  std::string sentence = sentence_of(origin, text);
  subjects_[sentence].insert(subject_);
  if (seen_.insert(sentence).second) warnings_.push_back(std::move(sentence));
}

void Notes::warn_of_finding(const Origin& origin, std::string_view text) {
  findings_.insert(sentence_of(origin, text));
  warn(origin, text);
}

void Notes::warn_of_key(Misconfiguration key) {
  warn(key.origin, key.text());
  std::string sentence = sentence_of(key.origin, key.text());
  misspelt_keys_.emplace_back(std::move(key), std::move(sentence));
}

std::vector<Misconfiguration> Notes::take_misspelt_keys() {
  std::vector<Misconfiguration> keys;
  for (auto& [key, sentence] : std::exchange(misspelt_keys_, {})) {
    keys.push_back(std::move(key));
    findings_.insert(std::move(sentence));
  }
  return keys;
}

void Notes::keep_subjects(const std::function<bool(const std::string&)>& matters) {
  std::erase_if(warnings_, [&](const std::string& text) {
    return std::ranges::none_of(subjects_[text], [&](const std::string& subject) {
      return subject.empty() || matters(subject);
    });
  });
}

void Notes::forget_findings() {
  std::erase_if(warnings_, [&](const std::string& text) { return findings_.contains(text); });
}

void Notes::assume(std::string text) {
  if (seen_.insert(text).second) assumptions_.push_back(std::move(text));
}

void Notes::assume_of_pods(std::string text) {
  of_pods_.insert(text);
  assume(std::move(text));
}

void Notes::forget_assumptions_of_time() {
  std::erase_if(assumptions_, [&](const std::string& text) { return !of_pods_.contains(text); });
}

}  // namespace muster
