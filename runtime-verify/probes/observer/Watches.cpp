#include "runtime-verify/probes/observer/Watches.h"

#include "runtime-verify/probes/observer/Calls.h"
#include "runtime-verify/probes/observer/EventLog.h"
#include "runtime-verify/probes/observer/Pointers.h"

#include <algorithm>
#include <csignal>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace cudamem {
namespace {

/// Each costs two system calls around every CUDA call.
constexpr size_t MaxWatches = 64;

struct Span {
  uint64_t Begin = 0, End = 0;

  bool holds(uint64_t Address) const {
    return Address >= Begin && Address < End;
  }
  Span pages() const {
    uint64_t Page = sysconf(_SC_PAGESIZE);
    return {Begin / Page * Page, (End + Page - 1) / Page * Page};
  }
};

struct Watch {
  Span Bytes;
  uint64_t Base = 0;
  /// The host may still read what is being uploaded.
  bool IsUpload = false;
  std::string Stream;
};

std::recursive_mutex WatchLock;
/// Uploads come first, so that a download's stricter protection prevails.
auto &Watches = *new std::vector<Watch>;
/// What CUDA has pinned itself. Registered memory shares its pages with the
/// heap or the stack, which the handler needs.
auto &Watchable = *new std::map<uint64_t, Span>;
struct sigaction UnwatchedAction;

void protect(const Watch &W, int Rights) {
  Span Pages = W.Bytes.pages();
  mprotect(hostPointer(Pages.Begin), Pages.End - Pages.Begin, Rights);
}

/// Returning repeats the access, which then faults for the next watch if any.
void onProtectedPage(int Number, siginfo_t *Fault, void *) {
  std::lock_guard<std::recursive_mutex> Guard(WatchLock);
  uint64_t Address = addressOf(Fault->si_addr);
  pauseWatches();
  auto Hit =
      std::find_if(Watches.rbegin(), Watches.rend(), [&](const Watch &W) {
        return W.Bytes.pages().holds(Address);
      });
  if (Hit != Watches.rend()) {
    if (Hit->Bytes.holds(Address))
      logEvent(Record("touch")
                   .add("address", Address)
                   .add("base", Hit->Base)
                   .add("writes", Hit->IsUpload));
    Watches.erase(std::next(Hit).base());
    return resumeWatches();
  }
  // Another thread may have ended the watch since the fault.
  if (std::none_of(Watchable.begin(), Watchable.end(), [&](const auto &Entry) {
        return Entry.second.pages().holds(Address);
      }))
    sigaction(Number, &UnwatchedAction, nullptr);
}

void watchEnd(const Record &Copy, const std::string &End) {
  uint64_t Begin = Copy.number(End), Base = Copy.number(End + "Base");
  if (!Watchable.count(Base) || Watches.size() == MaxWatches)
    return;
  bool IsUpload = End == "from";
  Watches.insert(IsUpload ? Watches.begin() : Watches.end(),
                 {{Begin, Begin + Copy.number(End + "Width")},
                  Base,
                  IsUpload,
                  Copy.text("stream")});
}

/// A system call fails on a protected page, so a watch ends with whatever may
/// have waited for its copy.
bool mayEnd(const Watch &W, const Record &Event) {
  if (Event.Tag == "host-wait" && Event.has("stream"))
    return Event.text("stream") == W.Stream || Event.text("stream") == "legacy";
  if (Event.Tag == "copy")
    return Event.text("call").find("Async") == std::string::npos ||
           Event.text("toSpace") == "pageable";
  return !Event.has("stream");
}

} // namespace

void startWatching() {
  struct sigaction Action = {};
  Action.sa_sigaction = onProtectedPage;
  Action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &Action, &UnwatchedAction);
}

void pauseWatches() {
  std::lock_guard<std::recursive_mutex> Guard(WatchLock);
  for (const Watch &W : Watches)
    protect(W, PROT_READ | PROT_WRITE);
}

void resumeWatches() {
  std::lock_guard<std::recursive_mutex> Guard(WatchLock);
  for (const Watch &W : Watches)
    protect(W, W.IsUpload ? PROT_READ : PROT_NONE);
}

void updateWatches(const Record &Event) {
  std::lock_guard<std::recursive_mutex> Guard(WatchLock);
  pauseWatches();
  Watches.erase(
      std::remove_if(Watches.begin(), Watches.end(),
                     [&](const Watch &W) { return mayEnd(W, Event); }),
      Watches.end());
  uint64_t Address = Event.number("address");
  if (Event.Tag == "allocate" && Event.text("space") == "pinned")
    Watchable[Address] = {Address, Address + Event.number("bytes")};
  if (Event.Tag == "free")
    Watchable.erase(Address);
  if (Event.Tag == "copy" && Event.has("stream") && !mayEnd({}, Event))
    for (const char *End : {"from", "to"})
      watchEnd(Event, End);
}

} // namespace cudamem
