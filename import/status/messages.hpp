#pragma once

#include <string>
#include <string_view>

// How much of a message in a status or an Event may be shown. Such text can repeat a command line,
// a URL or a whole object, and so hold secrets.
namespace muster {

// For the message of a scheduler or an autoscaler. An extender can add its own words to that, so a
// URL loses its credentials, and an unknown KEY=VALUE its value.
[[nodiscard]] std::string shown_scheduling_message(std::string_view message);

// For the message of an operator or a kubelet: the line that names the error, up to any object
// that it quotes. Besides the above, it loses what follows a flag or a word such as "password".
[[nodiscard]] std::string shown_error_message(std::string_view message);

// For a file that will be passed on: only a refusal that the API server is known to word that way,
// such as `serviceaccount "etl" not found`. Empty if the message has none.
[[nodiscard]] std::string known_refusal_in(std::string_view message);

// Whether a container waits for this reason in every start, and not because of a fault.
[[nodiscard]] inline bool is_ordinary_wait(std::string_view reason) {
  return reason.empty() || reason == "ContainerCreating" || reason == "PodInitializing";
}

}  // namespace muster
