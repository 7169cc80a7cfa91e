#include "checks/Gains.h"

namespace cudamem {
namespace {

constexpr uint64_t RegisterFileBytes = MaxThreadRegisters * 4;

/// ptxas 13.0 often picks among a few registers with predicates: up to 9 floats
/// for any index, and up to 16 for a loop counter.
bool mayStayInRegisters(const LocalArray &Array) {
  return Array.Bytes <= (Array.IsIndexedByLane ? 36 : 64);
}

} // namespace

void checkLocalMemory(const Facts &All, Findings &Out) {
  for (const Profile &Run : All.Profiles) {
    double Requests = 0;
    for (const Access &A : Run.Accesses)
      Requests += A.Requests;
    for (const LocalArray &Array : Run.LocalArrays) {
      bool IsTooLarge = Array.Bytes > RegisterFileBytes;
      if (!IsTooLarge && (!Array.DynamicIndex || mayStayInRegisters(Array)))
        continue;
      // It matters when it at least doubles the kernel's memory instructions.
      Draft Finding = Out.report(
          Array.Requests >= Requests ? Level::Warning : Level::Note,
          IsTooLarge ? "too-large" : "dynamic-index",
          {Array.Where, Array.Function},
          "'{0}' ({1} a thread) lives in local memory, as {2}", Array.Name,
          bytesText(Array.Bytes),
          IsTooLarge ? "it is larger than all of a thread's registers"
                     : "its index is not a constant");
      if (!IsTooLarge)
        Finding.note(*Array.DynamicIndex,
                     "registers cannot be indexed at run time; use a loop with "
                     "constant bounds, or shared memory");
      Finding->Waste = Array.Requests * WarpSize * BankBytes;
      state(Finding, All, Run, gainFrom(All, Run, {nullptr, &Array}),
            Array.Name);
      Finding.launch(All, Run)->Evidence.Size = {Array.Bytes};
    }
  }
}

} // namespace cudamem
