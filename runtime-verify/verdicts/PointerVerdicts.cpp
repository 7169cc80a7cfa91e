#include "runtime-verify/verdicts/Allocations.h"
#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <map>
#include <set>

namespace cudamem {
namespace {

/// The verdict on host code that should crash.
Verification judgeByCrash(const Evidence &E, bool AbortCounts) {
  for (const Record *Crash : E.eventsHere("crash"))
    if (AbortCounts || Crash->number("signal") != SIGABRT)
      return confirmed("the program crashes on this line with signal " +
                       Crash->text("signal"));
  if (E.ranLine())
    return E.cleanRun("the line runs without a fault");
  return inconclusive(E.whyUnseen("this line run"));
}

/// The verdict on a call that was never logged: it crashed, or was not reached.
Verification withoutCall(const Evidence &E, llvm::StringRef What,
                         bool AbortCounts) {
  return E.eventsHere("crash").empty() ? inconclusive(E.whyUnseen(What))
                                       : judgeByCrash(E, AbortCounts);
}

bool contradicts(llvm::StringRef Space, bool SaysDevice) {
  return SaysDevice ? Space == "pageable" || Space == "pinned"
                    : Space == "device";
}

Numbers addressesIn(const Record &Event) {
  Numbers Addresses;
  for (const char *Field : {"to", "from", "address"})
    if (Event.has(Field))
      Addresses.push_back(Event.number(Field));
  for (const char *Space : {"device", "managed", "pinned", "unmapped"})
    for (const std::string &Pointer : Event.all(Space))
      Addresses.push_back(parseNumbers(Pointer, 3)[2]);
  return Addresses;
}

RecordList copiesAndFills(const Evidence &E) {
  RecordList Calls = E.eventsHere("copy");
  llvm::append_range(Calls, E.eventsHere("fill"));
  return Calls;
}

bool blamesArguments(const Record &Call) {
  return llvm::is_contained(
      {"CUDA_ERROR_INVALID_VALUE", "cudaErrorInvalidConfiguration",
       "cudaErrorInvalidPitchValue", "cudaErrorInvalidSymbol"},
      llvm::StringRef(Call.text("status")));
}

std::string failureText(const Record &Call) {
  return Call.text("call") + " fails with " + Call.text("status");
}

bool holds(const Ranges &All, int64_t Address) {
  auto After = All.upper_bound(Address);
  return After != All.begin() &&
         Address < std::prev(After)->first +
                       std::prev(After)->second->number("bytes");
}

} // namespace

Verification judgeHostMemoryInKernel(const Evidence &E) {
  bool Ran = false;
  for (const Record *Launch : E.eventsHere("launch")) {
    if (!succeeded(*Launch))
      continue;
    if (Launch->text("outcome") == "CUDA_ERROR_ILLEGAL_ADDRESS")
      return confirmed("the kernel fails with " + Launch->text("outcome"));
    if (E.Gpu.number("readsPageable") && Launch->has("pageable"))
      return confirmed("the kernel is given pageable host memory, which this "
                       "GPU reaches through HMM or ATS");
    Ran |= succeeded(*Launch, "outcome");
  }
  if (!Ran)
    return inconclusive(E.whyUnseen("this launch"));
  if (E.Gpu.number("readsPageable"))
    return inconclusive("the kernel runs, but this GPU reaches host memory");
  return E.cleanRun("the kernel runs on a GPU that cannot reach pageable "
                    "host memory");
}

Verification judgeDeviceMemoryOnHost(const Evidence &E) {
  return judgeByCrash(E, false);
}

Verification judgeCopyKind(const Evidence &E) {
  // In the order of `cudaMemcpyKind`.
  constexpr const char *Kinds[] = {"HostToHost", "HostToDevice", "DeviceToHost",
                                   "DeviceToDevice"};
  RecordList Copies = E.eventsHere("copy");
  for (const Record *Copy : Copies) {
    uint64_t Kind = Copy->number("kind");
    std::string From = Copy->text("fromSpace"), To = Copy->text("toSpace");
    if (Kind < std::size(Kinds) &&
        (contradicts(From, Kind & 2) || contradicts(To, Kind & 1)))
      return confirmed(llvm::formatv(
          "cudaMemcpy{0} is given {1} memory to copy to {2} memory, and "
          "returns {3}",
          Kinds[Kind], From, To, Copy->text("status")));
    if (!succeeded(*Copy))
      return inconclusive("the copy fails with " + Copy->text("status"));
  }
  if (Copies.empty())
    return withoutCall(E, "this copy", /*AbortCounts=*/false);
  return E.cleanRun("the copy's kind fits its pointers");
}

Verification judgeCopyBounds(const Evidence &E) {
  RecordList Copies = copiesAndFills(E);
  const Record *WithHostEnd = nullptr;
  for (const Record *Copy : Copies) {
    uint64_t Bytes = Copy->number("bytes");
    for (const std::string End : {"to", "from"}) {
      int64_t Spare = Copy->number(End + "Spare");
      if (Spare < 0)
        return confirmed(
            llvm::formatv("the {0} passes the end of its {1} buffer by {2} "
                          "bytes, and returns {3}",
                          Copy->Tag, Copy->text(End + "Space"), -Spare,
                          Copy->text("status")),
            {{"bytes", double(Bytes)}, {"excess", double(-Spare)}});
      if (!Copy->has(End + "Spare") && (End == "to" || Copy->Tag == "copy"))
        WithHostEnd = Copy;
    }
    // The runtime checks a symbol's size before the observer learns of it.
    if (!Copy->has("bytes") && !succeeded(*Copy))
      return confirmed("the copy fails with " + Copy->text("status"));
  }
  // However small the copy, it may start near the end of that buffer.
  if (WithHostEnd)
    return inconclusive("the copy moves " + WithHostEnd->text("bytes") +
                        " bytes and fits its device buffer; the size of a "
                        "host buffer cannot be observed");
  if (Copies.empty())
    return withoutCall(E, "this copy", /*AbortCounts=*/true);
  return E.cleanRun("the " + Copies[0]->Tag + " fits its buffers");
}

Verification judgeInvalidCall(const Evidence &E) {
  RecordList Calls = copiesAndFills(E);
  for (const Record *Call : Calls)
    if (!succeeded(*Call))
      return (blamesArguments(*Call) ? confirmed
                                     : inconclusive)(failureText(*Call), {});
  if (Calls.empty())
    return withoutCall(E, "this call", /*AbortCounts=*/false);
  std::string Detail = Calls[0]->text("call") + " succeeds";
  if (E.Gpu.number("readsPageable") &&
      llvm::any_of(Calls, [](const Record *Call) {
        return Call->Tag == "fill" && Call->text("toSpace") == "pageable";
      }))
    return inconclusive(Detail + ", but this GPU reaches host memory");
  return E.cleanRun(Detail);
}

Verification judgeWrappedSize(const Evidence &E) {
  RecordList Calls = copiesAndFills(E);
  for (const char *Tag : {"allocate", "launch"})
    llvm::append_range(Calls, E.eventsHere(Tag));
  if (Calls.empty())
    return withoutCall(E, "a CUDA call that gets this size",
                       /*AbortCounts=*/false);
  auto Gets = [](const Record &Call) {
    return Call.text("call") + " is given " + Call.text("bytes") + " bytes";
  };
  for (const Record *Call : Calls) {
    if (Call->number("bytes") < 0)
      return confirmed(Gets(*Call) + ", and returns " + Call->text("status"));
    // A right size may be too much for this GPU, so not every failure counts.
    if (blamesArguments(*Call))
      return confirmed(failureText(*Call));
  }
  const Record &Last = *Calls.back();
  if (!succeeded(Last))
    return inconclusive(failureText(Last));
  return inconclusive(
      (Last.has("bytes") ? Gets(Last) : Last.text("call") + " succeeds") +
      ", which does not show whether the value has wrapped");
}

Verification judgeWrongFree(const Evidence &E) {
  RecordList Frees = E.eventsHere("free");
  for (const Record *Free : Frees)
    if (Free->text("status") == "CUDA_ERROR_INVALID_VALUE")
      return confirmed(Free->text("call") + " of " + Free->text("space") +
                       " memory fails with " + Free->text("status"));
  if (Frees.empty())
    return judgeByCrash(E, true);
  if (!succeeded(*Frees.back()))
    return inconclusive("the call fails with " + Frees.back()->text("status"));
  return E.cleanRun(Frees[0]->text("call") + " accepts the pointer");
}

Verification judgeUnsetFree(const Evidence &E) {
  RecordList Frees = E.eventsHere("free");
  for (const Record *Free : Frees)
    if (blamesArguments(*Free) && (Free->text("space") == "pageable" ||
                                   Free->text("space") == "unmapped"))
      return confirmed(failureText(*Free) +
                       ", given an address that CUDA did not allocate");
  if (Frees.empty())
    return withoutCall(E, "this call", /*AbortCounts=*/true);
  return inconclusive(Frees[0]->text("call") + " returns " +
                      Frees[0]->text("status") +
                      ", but an unset pointer may hold any value, null too");
}

Verification judgeUseAfterFree(const Evidence &E) {
  std::set<const Record *> Here;
  for (const char *Tag : {"copy", "fill", "free", "launch"})
    for (const Record *Event : E.eventsHere(Tag))
      Here.insert(Event);
  Ranges Live, Freed;
  const char *Doubt = nullptr;
  for (const Record &Event : E.Program) {
    for (int64_t Address :
         Here.contains(&Event) ? addressesIn(Event) : Numbers()) {
      if (holds(Freed, Address) && !holds(Live, Address))
        return confirmed(Event.text("call") +
                         " is given freed memory, and returns " +
                         Event.text("status"));
      if (holds(Freed, Address))
        Doubt = "the memory was freed, but a later allocation has its address";
      else if (Event.Tag != "launch" && !holds(Live, Address))
        Doubt = "the call is given no freed CUDA memory; the host's own heap "
                "is not observed";
    }
    if (Event.Tag == "allocate" && succeeded(Event))
      Live[Event.number("address")] = &Event;
    for (auto [Address, Made] : takeFreed(Live, Event))
      Freed[Address] = Made;
    if (Here.contains(&Event) && !succeeded(Event, "outcome") &&
        Event.has("outcome"))
      Doubt = "the call fails, but is not itself given freed memory";
  }
  if (Here.empty())
    return withoutCall(E, "a CUDA call or a crash on this line",
                       /*AbortCounts=*/true);
  return Doubt ? inconclusive(Doubt)
               : E.cleanRun("the call is given only live memory");
}

Verification judgeBudget(const Evidence &E) {
  Ranges Live;
  std::map<int64_t, uint64_t> OnGpu;
  uint64_t Peak = 0;
  for (const Record &Event : E.Program) {
    for (auto [Address, Made] : takeFreed(Live, Event))
      OnGpu[Made->number("gpu")] -= Made->number("bytes");
    if (Event.Tag != "allocate" ||
        Event.text("call").find("Host") != std::string::npos)
      continue;
    // What the GPU refused was asked for all the same.
    uint64_t Wanted = OnGpu[Event.number("gpu")] + Event.number("bytes");
    Peak = std::max(Peak, Wanted);
    if (succeeded(Event)) {
      OnGpu[Event.number("gpu")] = Wanted;
      Live[Event.number("address")] = &Event;
    }
  }
  if (!Peak || !E.Found.Evidence.Size)
    return inconclusive(E.whyUnseen("an allocation"));
  std::string Detail =
      llvm::formatv("the program asks for up to {0} bytes at once", Peak);
  Verification V = Peak > E.Found.Evidence.Size->LimitBytes
                       ? confirmed(Detail)
                       : E.cleanRun(Detail);
  V.Measurements = {{"bytes", double(Peak)}};
  return V;
}

Verification judgePingPong(const Evidence &E) {
  RecordList Launches = E.eventsHere("launch");
  double Turns = 0, Bytes = 0, Nanoseconds = 0;
  for (const Record *Launch : Launches) {
    if (!Launch->number("migrated"))
      continue;
    ++Turns;
    Bytes += double(Launch->number("migrated"));
    Nanoseconds += double(Launch->number("nanoseconds"));
  }
  if (Launches.size() < 2)
    return inconclusive(E.whyUnseen("this launch repeated"));
  std::string Detail =
      llvm::formatv("{0} of {1} launches pulled managed pages from the host",
                    uint64_t(Turns), Launches.size());
  // The first launch has to fetch what the host prepared.
  Verification V =
      Turns > 1 ? confirmed(Detail + ", and took " + timeText(Nanoseconds))
                : E.cleanRun(Detail);
  V.Measurements = {
      {"migrations", Turns}, {"bytes", Bytes}, {"nanoseconds", Nanoseconds}};
  return V;
}

} // namespace cudamem
