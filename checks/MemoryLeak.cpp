#include "checks/Findings.h"

namespace cudamem {

/// Reports buffers that are lost on each call or iteration.
void checkMemoryLeak(const Facts &All, Findings &Out) {
  for (const Leak &L : All.Leaks) {
    bool IsInLoop = L.Function.empty();
    // Without `main` in sight, nothing says how often a function is called.
    bool MayGrow = L.Repeats || !All.isInProgram(L);
    llvm::ArrayRef<CallStep> Chain = L.Chain;
    Draft Finding = Out.report(
        MayGrow ? Level::Warning : Level::Note, IsInLoop ? "iteration" : "call",
        Chain[L.Blamed], "{0} is never freed: {1} loses {2}{3}",
        quoted(L.Lost.Name, "this buffer"),
        IsInLoop ? "each iteration" : "each call of '" + L.Function + "'",
        L.Lost.Bytes ? bytesText(*L.Lost.Bytes) + " of " : "",
        memoryText(L.Lost));
    Finding->Evidence.Allocation = L.where();
    if (L.Blamed + 1 < Chain.size())
      Finding.step(L.where(), "allocated here");
    if (IsInLoop)
      Finding.step(L.LostIn, "this loop keeps no pointer to it");
    else
      Finding.step(L.LostIn, "no pointer to it is left when this returns");
    Finding.calls(Chain.take_front(L.Blamed + 1));
  }
}

} // namespace cudamem
