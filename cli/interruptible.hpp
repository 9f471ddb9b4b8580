#pragma once

namespace muster {

// While one exists, Ctrl-C and SIGTERM do not end the program at once. They make check() throw, so
// that destructors can remove unfinished files first.
class SignalGuard {
 public:
  struct Interrupted {
    int signal;
  };

  SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();

  static void check();

 private:
  void (*on_interrupt_)(int);
  void (*on_terminate_)(int);
};

}  // namespace muster
