#include "tool/engine/Workers.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"

#include <atomic>
#include <csignal>
#include <mutex>

namespace cudamem {
namespace {

/// The parser and the interpreter recurse as deeply as the source nests. Pages
/// that are never touched cost nothing.
constexpr unsigned StackBytes = 256 << 20;

void enableCrashRecovery() {
  llvm::CrashRecoveryContext::Enable();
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

void runInParallel(size_t Count, unsigned Jobs,
                   llvm::function_ref<void(size_t)> Task,
                   llvm::function_ref<void(size_t)> Crashed) {
  static std::once_flag Once;
  std::call_once(Once, enableCrashRecovery);
  std::atomic<size_t> Next = 0;
  auto Work = [&] {
    SignalStack Stack;
    for (size_t I = Next++; I < Count; I = Next++)
      if (!llvm::CrashRecoveryContext().RunSafely([&] { Task(I); }))
        Crashed(I);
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
