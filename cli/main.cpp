#include <unistd.h>

#include <iostream>

#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  const muster::Console console{&std::cout, &std::cerr, isatty(STDERR_FILENO) == 1};
  return static_cast<int>(muster::execute({argv + 1, argv + argc}, console));
}
