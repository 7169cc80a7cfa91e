#include "tool/engine/Workers.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <atomic>
#include <csignal>
#include <mutex>

namespace cudamem {
namespace {

/// The parser and the interpreter recurse as deeply as the source nests. Pages
/// that are never touched cost nothing.
constexpr unsigned StackBytes = 256 << 20;

/// Why this thread's task was given up, when that is known.
thread_local llvm::SmallString<128> Cause;

void giveUp(const llvm::Twine &Why) {
  llvm::CrashRecoveryContext *Task = llvm::CrashRecoveryContext::GetCurrent();
  Why.toVector(Cause);
  if (Task)
    Task->HandleExit(EXIT_FAILURE);
  llvm::errs() << "cudamem-lint: error: " << Cause << '\n';
  std::_Exit(2);
}

void enableCrashRecovery() {
  llvm::CrashRecoveryContext::Enable();
  std::set_new_handler([] { giveUp("out of memory"); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { giveUp("out of memory"); });
  llvm::install_fatal_error_handler(
      [](void *, const char *Reason, bool) { giveUp(Reason); });
  // LLVM's handler would run on the very stack that overflowed.
  struct sigaction Handler;
  sigaction(SIGSEGV, nullptr, &Handler);
  Handler.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &Handler, nullptr);
}

/// Gives this thread's signal handlers a stack of their own.
class SignalStack {
public:
  SignalStack() {
    stack_t Stack{.ss_sp = Memory.data(), .ss_size = Memory.size()};
    sigaltstack(&Stack, &Previous);
  }
  ~SignalStack() { sigaltstack(&Previous, nullptr); }

private:
  std::vector<char> Memory = std::vector<char>(64 << 10);
  stack_t Previous{};
};

} // namespace

void runInParallel(
    size_t Count, unsigned Jobs, llvm::function_ref<void(size_t)> Task,
    llvm::function_ref<void(size_t, llvm::StringRef Why)> Crashed) {
  static std::once_flag Once;
  std::call_once(Once, enableCrashRecovery);
  std::atomic<size_t> Next = 0;
  auto Work = [&] {
    SignalStack Stack;
    for (size_t I = Next++; I < Count; I = Next++) {
      Cause.clear();
      // Clang recovers by itself from failures in its deepest recursion.
      if (!llvm::CrashRecoveryContext().RunSafely([&] { Task(I); }) ||
          !Cause.empty())
        Crashed(I,
                Cause.empty()
                    ? "it crashed, or the code nests too deeply for its stack"
                    : Cause.str());
    }
  };
  // LLVM's thread pool has no way to set the size of its stacks.
  std::vector<llvm::thread> Threads;
  while (Threads.size() <
         std::min<size_t>(
             Count, llvm::hardware_concurrency(Jobs).compute_thread_count()))
    Threads.emplace_back(std::optional(StackBytes), Work);
  for (llvm::thread &Thread : Threads)
    Thread.join();
}

} // namespace cudamem
