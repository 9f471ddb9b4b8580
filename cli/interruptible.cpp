#include "cli/interruptible.hpp"

#include <atomic>
#include <csignal>

namespace muster {
namespace {

// A signal handler has nowhere else to write.
std::atomic<int> signal_received = 0;

void note_signal(int signal) { signal_received = signal; }

}  // namespace

SignalGuard::SignalGuard()
    : on_interrupt_(std::signal(SIGINT, note_signal)),
      on_terminate_(std::signal(SIGTERM, note_signal)) {}

SignalGuard::~SignalGuard() {
  std::signal(SIGINT, on_interrupt_);
  std::signal(SIGTERM, on_terminate_);
}

void SignalGuard::check() {
  if (const int signal = signal_received.exchange(0)) throw Interrupted{signal};
}

}  // namespace muster
