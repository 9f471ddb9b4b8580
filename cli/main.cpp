#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/colour.hpp"
#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  // A closed pipe or a file past its size limit is then a failed write, which gets a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  const bool interactive = isatty(STDERR_FILENO) == 1;
  const bool colour = interactive && muster::terminal_wants_colour();
  muster::WarningColourer tint(*std::cerr.rdbuf());
  std::ostream tinted(&tint);
  const muster::Console console{&std::cout, colour ? &tinted : &std::cerr, interactive, colour};
  return static_cast<int>(muster::execute({argv + 1, argv + argc}, console));
}
