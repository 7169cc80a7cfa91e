#include "runtime-verify/verdicts/Verdicts.h"
#include "runtime-verify/verdicts/WorkOrder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace cudamem {
namespace {

/// Bytes of the allocation at `Base` that an event surely uses.
struct Use {
  const Record *Event;
  int64_t Base, Begin, End;
  bool Writes;
  /// It uses no others.
  bool IsWhole = false;
};
using Uses = std::map<const Record *, Use>;

std::optional<Use> useOf(const Record &Event, const WorkWitness &Work) {
  if (Event.Tag == "touch") {
    int64_t At = Event.number("address");
    return Use{&Event, Event.number("base"), At, At + 1,
               Event.number("writes") != 0};
  }
  if (!Event.has("stream"))
    return std::nullopt;
  if (Work.Parameter) {
    for (const char *Space : {"device", "managed", "pinned"})
      for (const std::string &Pointer : Event.all(Space))
        if (Numbers N = parseNumbers(Pointer, 4);
            N[0] == *Work.Parameter && N[1] == Work.Offset)
          return Use{&Event, N[3], N[2] + Work.Begin, N[2] + Work.End,
                     Work.Writes};
    return std::nullopt;
  }
  std::string End = Work.Writes ? "to" : "from";
  if (!Event.has(End + "Base"))
    return std::nullopt;
  int64_t At = Event.number(End), Width = Event.number(End + "Width");
  return Use{&Event,      Event.number(End + "Base"),    At, At + Width,
             Work.Writes, Width == Event.number("bytes")};
}

Uses usesAt(const Evidence &E, const std::string &Which,
            llvm::ArrayRef<const char *> Tags, const WorkWitness &Work) {
  Uses Found;
  for (const char *Tag : Tags)
    for (const Record *Event : E.eventsAt(Tag, Which))
      if (std::optional<Use> Made = useOf(*Event, Work))
        Found.emplace(Event, *Made);
  return Found;
}

/// What the pairs of the two lines' uses of one buffer came to.
struct Pairs {
  std::optional<std::pair<Use, Use>> Race;
  bool AreOrdered = false;
  std::string Doubt;

  void add(const Use &A, const Use &B, const WorkOrder &Order,
           const WorkOrder::Clock &Start) {
    if (!A.Writes && !B.Writes)
      return;
    bool Overlap = A.Begin < B.End && B.Begin < A.End;
    if (WorkOrder::isDone(*A.Event, Start))
      AreOrdered |= Overlap;
    else if (const Record *Call = Order.unfollowedSince(*A.Event))
      Doubt = Call->text("call") + " comes between the two, and may order them";
    else if (Overlap && !Race)
      Race = {A, B};
    else if (!A.IsWhole || !B.IsWhole)
      Doubt = "nothing orders the two, but they were not seen to share a byte";
  }
};

Pairs comparePairs(const Evidence &E, const std::array<Uses, 2> &Lines) {
  // By allocation. Of a stream's uses of the same bytes, the last ends last.
  using Latest = std::map<std::tuple<std::string, int64_t, int64_t>, Use>;
  std::map<int64_t, Latest> Before[2];
  WorkOrder Order;
  Pairs Seen;
  for (const Record &Event : E.Program) {
    WorkOrder::Clock Start = Order.advance(Event);
    for (int Line : {0, 1})
      if (auto B = Lines[Line].find(&Event); B != Lines[Line].end())
        for (const auto &A : Before[!Line][B->second.Base])
          Seen.add(A.second, B->second, Order, Start);
    if (Seen.Race)
      break;
    // What the host does is over before its next call.
    for (int Line : {0, 1})
      if (auto B = Lines[Line].find(&Event);
          B != Lines[Line].end() && Event.Tag != "touch")
        Before[Line][B->second.Base].insert_or_assign(
            {Event.text("stream"), B->second.Begin, B->second.End}, B->second);
  }
  return Seen;
}

bool hasOneThreadAndGpu(const Evidence &E) {
  std::set<std::pair<std::string, std::string>> Callers;
  for (const Record &Event : E.Program)
    if (Event.has("stream") || Event.Tag == "host-wait")
      Callers.emplace(Event.text("thread"), Event.text("gpu"));
  return Callers.size() <= 1;
}

std::string raceText(const Use &A, const Use &B) {
  int64_t Offset = std::max(A.Begin, B.Begin) - A.Base;
  if (B.Event->Tag == "touch")
    return llvm::formatv("the host accesses byte {0} before any wait for the "
                         "{1} that {2} it",
                         Offset, A.Event->Tag, A.Writes ? "writes" : "reads");
  return llvm::formatv("no stream, event or wait orders a {0} and a later {1} "
                       "that are both given byte {2} of one buffer",
                       A.Event->Tag, B.Event->Tag, Offset);
}

} // namespace

Verification judgeStreamRace(const Evidence &E) {
  const OrderWitness &W = *E.Found.Evidence.Order;
  bool IsOfHost = E.Found.Kind == "in-flight";
  std::vector<const char *> Work{"copy", "fill", "launch"}, Host{"touch"};
  std::array Lines{usesAt(E, "earlier", Work, W.Earlier),
                   usesAt(E, "finding", IsOfHost ? Host : Work, W.Later)};
  if (Lines[0].empty() || (Lines[1].empty() && !IsOfHost))
    return inconclusive(E.whyUnseen("this work outside a graph capture"));
  if (!hasOneThreadAndGpu(E))
    return inconclusive("the program queues work from several threads or on "
                        "several GPUs, whose order is not followed");
  Pairs Seen = comparePairs(E, Lines);
  if (Seen.Race)
    return confirmed(raceText(Seen.Race->first, Seen.Race->second));
  if (!Seen.Doubt.empty())
    return inconclusive(Seen.Doubt);
  if (IsOfHost)
    return inconclusive("this line was not seen to use the memory before a "
                        "wait; only the host's first use of memory from "
                        "cudaMallocHost or cudaHostAlloc is seen");
  if (!Seen.AreOrdered)
    return inconclusive("the two were not seen to use the same bytes");
  const char *Detail = "the two are ordered wherever they share a buffer";
  if (llvm::any_of(withTag(E.Program, "launch"),
                   [](const Record *Launch) { return !Launch->has("stream"); }))
    return inconclusive(Detail + llvm::Twine(", but not all launches, such as "
                                             "those of graphs, are followed"));
  return E.cleanRun(Detail);
}

} // namespace cudamem
