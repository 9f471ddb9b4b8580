#pragma once

namespace muster {

// While one exists, Ctrl-C and SIGTERM do not end the program at once. They make check() throw, so
// that destructors can remove unfinished files first.
class Interruptible {
 public:
  struct Interrupted {
    int signal;
  };

  Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

  static void check();

 private:
  void (*on_interrupt_)(int);
  void (*on_terminate_)(int);
};

}  // namespace muster
