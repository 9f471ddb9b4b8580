#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  // A closed pipe or a file past its size limit is then a failed write, which gets a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const muster::Console console{&std::cout, &std::cerr, isatty(STDERR_FILENO) == 1};
  return static_cast<int>(muster::execute({argv + 1, argv + argc}, console));
}
