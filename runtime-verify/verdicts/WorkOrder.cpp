#include "runtime-verify/verdicts/WorkOrder.h"

#include "llvm/ADT/StringRef.h"

namespace cudamem {
namespace {

using Clock = WorkOrder::Clock;

/// The log is one array, so a later event has a higher address.
void join(Clock &Into, const Clock &Other) {
  for (const auto &[Stream, Done] : Other)
    if (const Record *&Known = Into[Stream]; !Known || Known < Done)
      Known = Done;
}

void join(Clock &Into, const std::map<std::string, Clock> &All,
          const std::string &Name) {
  if (auto Found = All.find(Name); Found != All.end())
    join(Into, Found->second);
}

enum class HostWait { None, ForEarlierWork, ForAll };

/// As in "API synchronization behavior" of the runtime's reference.
HostWait waitOf(const Record &Work) {
  std::string From = Work.text("fromSpace"), To = Work.text("toSpace");
  if (To == "pageable" ||
      (To == "pinned" && (From == To || From == "pageable")))
    return HostWait::ForAll;
  if (Work.Tag == "launch" ||
      llvm::StringRef(Work.text("call")).ends_with("Async"))
    return HostWait::None;
  if (To == "pinned" || To == "managed" || From == "pinned")
    return HostWait::ForAll;
  return From == "pageable" ? HostWait::ForEarlierWork : HostWait::None;
}

} // namespace

Clock WorkOrder::startInStream(const Record &Event) const {
  Clock Start = Host;
  join(Start, Streams, Event.text("stream"));
  if (Event.text("stream") == "legacy")
    join(Start, Blocking);
  else if (Event.number("blocking"))
    join(Start, Streams, "legacy");
  return Start;
}

Clock WorkOrder::advance(const Record &Event) {
  if (Event.Tag == "host-wait") {
    if (Event.has("event"))
      join(Host, Events, Event.text("event"));
    else if (Event.has("stream"))
      Host = startInStream(Event);
    else
      for (const auto &Stream : Streams)
        join(Host, Stream.second);
    return Host;
  }
  if (!Event.has("stream")) {
    if (Event.has("call"))
      Unfollowed = &Event;
    return Host;
  }
  std::string Name = Event.text("stream");
  Clock Start = startInStream(Event);
  if (Event.Tag == "stream-wait")
    join(Start, Events, Event.text("event"));
  Clock &End = Streams[Name] = Start;
  End[Name] = &Event;
  if (Event.number("blocking"))
    join(Blocking, End);
  if (Event.Tag == "record")
    Events[Event.text("event")] = End;
  else if (HostWait Wait = waitOf(Event); Wait != HostWait::None)
    Host = Wait == HostWait::ForAll ? End : Start;
  return Start;
}

bool WorkOrder::isDone(const Record &Work, const Clock &By) {
  auto Found = By.find(Work.text("stream"));
  return Found != By.end() && Found->second >= &Work;
}

const Record *WorkOrder::unfollowedSince(const Record &Work) const {
  return Unfollowed && Unfollowed > &Work ? Unfollowed : nullptr;
}

} // namespace cudamem
