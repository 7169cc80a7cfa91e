#include "runtime-verify/probes/observer/EventLog.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <link.h>
#include <map>
#include <mutex>
#include <unistd.h>
#include <unwind.h>

namespace cudamem {
namespace {

/// Keeps the results within tens of megabytes.
constexpr unsigned MaxEvents = 100'000;
constexpr size_t MaxFrames = 64;

std::atomic<unsigned> EventCount;
struct sigaction FormerActions[NSIG];

void writeRecord(const Record &R) {
  static int File = open(std::getenv("CUDAMEM_EVENTS"),
                         O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  std::string Line = R.line();
  if (write(File, Line.data(), Line.size()) < 0)
    EventCount = MaxEvents;
}

_Unwind_Reason_Code addFrame(_Unwind_Context *Frame, void *Stack) {
  auto &Frames = *static_cast<std::vector<char *> *>(Stack);
  int IsExact = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto *Address = reinterpret_cast<char *>(_Unwind_GetIPInfo(Frame, &IsExact));
  // A return address may already belong to the next line.
  Frames.push_back(IsExact ? Address : Address - 1);
  return Frames.size() < MaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void describeStack(const std::string &Id, const std::vector<char *> &Frames) {
  Record Stack("frames");
  Numbers Offsets;
  for (char *Address : Frames) {
    Dl_info Symbol;
    link_map *Module = nullptr;
    if (!dladdr1(Address, &Symbol, reinterpret_cast<void **>(&Module),
                 RTLD_DL_LINKMAP))
      continue;
    std::error_code Ignored;
    Stack.add("module",
              std::filesystem::canonical(
                  *Module->l_name ? Module->l_name : "/proc/self/exe", Ignored)
                  .string());
    Offsets.push_back(reinterpret_cast<uintptr_t>(Address) - Module->l_addr);
  }
  writeRecord(Stack.add("stack", Id).add("offsets", Offsets));
}

std::string currentStack() {
  // Never destroyed: programs call CUDA from their own static destructors.
  static auto &Ids = *new std::map<std::vector<char *>, std::string>;
  static std::recursive_mutex Lock;
  std::vector<char *> Frames;
  _Unwind_Backtrace(addFrame, &Frames);
  std::lock_guard<std::recursive_mutex> Guard(Lock);
  std::string &Id = Ids[Frames];
  if (Id.empty()) {
    Id = std::to_string(getpid()) + "." + std::to_string(Ids.size());
    describeStack(Id, Frames);
  }
  return Id;
}

void onFatalSignal(int Number) {
  sigaction(Number, &FormerActions[Number], nullptr);
  // Returning repeats the fault, or lets `abort` finish.
  logEvent(Record("crash").add("signal", Number));
}

} // namespace

void logEvent(Record Event) {
  if (isEventLogFull())
    return;
  writeRecord(Event.add("stack", currentStack()));
  if (++EventCount == MaxEvents)
    writeRecord(Record("stopped").add(
        "reason", "made more than " + std::to_string(MaxEvents) + " calls"));
}

bool isEventLogFull() { return EventCount >= MaxEvents; }

void logFatalSignals() {
  struct sigaction Action = {};
  Action.sa_handler = onFatalSignal;
  for (int Number : {SIGSEGV, SIGBUS, SIGABRT})
    sigaction(Number, &Action, &FormerActions[Number]);
}

} // namespace cudamem
