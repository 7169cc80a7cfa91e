#include "checks/Findings.h"

#include "analysis/facts/Shapes.h"
#include "analysis/hardware/Costs.h"
#include "analysis/hardware/Lanes.h"
#include "checks/Thresholds.h"
#include "checks/Waste.h"

#include <numeric>

namespace cudamem {
namespace {

/// Whether the warp uses the rest of each sector soon enough for it to be free.
bool isWholeRecord(const Access &A) {
  return A.SharesSectors ||
         (A.RunFillsSectors &&
          A.RunBytes < cheapRecordLimit(A.Worst.Op, A.Worst.Lanes.Width));
}

Request packed(Request R) {
  int64_t Next = 0;
  for (unsigned Lane : lanes(R.Active))
    R.Addresses[Lane] = std::exchange(Next, Next + R.Width);
  return R;
}

bool isOneRow(const Request &R) {
  int64_t Low = R.Addresses[firstLane(R.Active)], High = Low;
  for (unsigned Lane : lanes(R.Active))
    std::tie(Low, High) = std::pair(std::min(Low, R.Addresses[Lane]),
                                    std::max(High, R.Addresses[Lane]));
  return High - Low < WarpSize * R.Width;
}

/// Adjacent bytes that take two sectors for one leave the rest to the next
/// warp.
bool onlyStraddles(const Access &A) {
  return laneStride(A.Worst.Lanes) == A.Worst.Lanes.Width &&
         A.Actual - A.Ideal <= A.Requests;
}

/// The alignment that would move the element in fewer pieces and keep its size,
/// or 0.
unsigned widerAlignment(const Access &A) {
  unsigned Widest = std::gcd(A.ElementBytes, MaxAccessBytes);
  return Widest > A.Worst.Lanes.Width ? Widest : 0;
}

void explain(Draft &Finding, const Access &A) {
  if (A.isScattered()) {
    Finding.note(A.Where, "{0}",
                 A.WalksInLoop
                     ? "each lane walks its own row from a loaded start; let "
                       "the warp share a row"
                     : "each lane's address follows from what it has loaded; "
                       "sorting the indices, or the data by them, would help");
    return;
  }
  std::optional<int64_t> Stride = laneStride(A.Worst.Lanes);
  if (!Stride) {
    Finding.note(A.Where,
                 "the lanes of a warp are scattered in short pieces; let "
                 "neighbouring lanes use neighbouring elements");
    return;
  }
  if (*Stride == A.Worst.Lanes.Width) {
    Finding.note(
        A.Where,
        isOneRow(A.Worst.Lanes)
            ? "the lanes are in a row, but it does not start on a sector's "
              "boundary"
            : "the warp covers several short rows; make blocks wider along x");
    return;
  }
  if (A.RecordBytes == *Stride && !A.Field.empty()) {
    Finding.note(
        A.Where,
        "each lane uses '{0}' of its own '{1}', {2} from the next; keep "
        "each field in an array of its own",
        A.Field, A.Record, bytesText(*Stride));
    return;
  }
  if (A.ElementBytes == *Stride) {
    Finding.note(
        A.Where,
        "each lane moves its {0} in pieces of {1}; {2}, or keep each field in "
        "an array of its own",
        bytesText(*Stride), A.Worst.Lanes.Width,
        widerAlignment(A)
            ? llvm::formatv("align the type to {0} bytes", widerAlignment(A))
                  .str()
            : "let neighbouring lanes move neighbouring pieces");
    return;
  }
  std::string Apart = "neighbouring lanes are " + bytesText(*Stride);
  if (*Stride % A.ElementBytes == 0 && A.ElementBytes > 1)
    Apart += llvm::formatv(" ({0:N} elements)", *Stride / A.ElementBytes);
  if (A.IsContiguousInY)
    Finding.note(
        A.Where,
        "{0} apart: threadIdx.x picks the row and threadIdx.y the column; "
        "swap their roles, or go through a shared tile",
        Apart);
  else if (A.WalksInLoop && *Stride < SectorBytes)
    Finding.note(A.Where, "{0} apart, each using a few neighbouring elements",
                 Apart);
  else if (A.WalksInLoop)
    Finding.note(
        A.Where,
        "{0} apart, each walking its own row; let the warp share a row, "
        "or store the data transposed",
        Apart);
  else
    Finding.note(A.Where, "{0} apart; let threadIdx.x step by one element",
                 Apart);
}

/// Whether each launch gives the kernel's pointers buffers of their own.
bool hasDistinctBuffers(const Facts &All, const Profile &Run) {
  return llvm::all_of(All.Kernels[Run.Kernel].Profiles, [&](unsigned Index) {
    std::set<unsigned> Seen;
    for (const Argument &Passed : All.Profiles[Index].Launch.Arguments)
      for (const ArgumentSlot &Slot : Passed.Slots)
        if (Slot.Buffer && !Seen.insert(*Slot.Buffer).second)
          return false;
    return true;
  });
}

/// Whether swapping the axes would spoil an access that is now in order.
bool needsBothAxes(const Profile &Run) {
  return llvm::any_of(Run.Accesses, [](const Access &A) {
    return A.Worst.In == Space::Global && !isWasteful(A.Actual, A.Ideal) &&
           A.StepsFarInY;
  });
}

std::optional<Change> changeFor(const Facts &All, const Wasteful &W) {
  const Access &A = W.Made;
  std::optional<int64_t> Stride = laneStride(A.Worst.Lanes);
  if (Stride == A.ElementBytes && 2 * widerAlignment(A) >= A.ElementBytes)
    return AlignRecord{A.Worst.Expression, widerAlignment(A)};
  if (A.IsContiguousInY && !needsBothAxes(W.Run))
    return SwapAxes{A.Worst.Expression};
  if (!hasDistinctBuffers(All, W.Run))
    return std::nullopt;
  if (A.IsContiguousInY && A.Worst.Op == Operation::Store)
    return StageThroughTile{A.Worst.Expression};
  if (W.Gained.SharesRows && walksLongRow(W.Run, A))
    return ShareRows{A.Worst.Expression, unrollingFor(W.Run)};
  return std::nullopt;
}

void checkRereading(const Facts &All, const Profile &Run, Findings &Out) {
  const Kernel &K = All.Kernels[Run.Kernel];
  double Warps = warpsOf(Run.Launch);
  const auto Reread = llvm::find_if(Run.Accesses, [&](const Access &A) {
    return A.Worst.In == Space::Global && A.Worst.Op == Operation::Load &&
           A.SharingWarps >= threshold::WarpsWorthATile &&
           A.Ideal > A.Requests &&
           A.Requests >= threshold::ReuseWorthATile * Warps;
  });
  if (Reread == Run.Accesses.end() || !Run.Shared.empty())
    return;
  Draft Finding =
      Out.report(Level::Note, "reread", {K.Where, K.Function},
                 "{0} warps of each block read the same elements of {1} from "
                 "global memory",
                 Reread->SharingWarps, quoted(Reread->Name, "an array"));
  Finding.note(Reread->Where, "a tile in shared memory would load them once");
  Finding.launch(All, Run)->Evidence.Access = Reread->Worst;
}

} // namespace

void checkUncoalescedAccess(const Facts &All, Findings &Out) {
  for (const Wasteful &W : wastefulAccesses(All, Space::Global)) {
    const Access &A = W.Made;
    // Lanes this wide use half of each sector, wherever they go.
    if (A.isScattered() && A.Worst.Lanes.Width >= MaxAccessBytes)
      continue;
    bool IsFree = isWholeRecord(A);
    Draft Finding = Out.report(
        W.Matters && !IsFree && !onlyStraddles(A) ? Level::Warning
                                                  : Level::Note,
        "strided", siteOf(A),
        "uncoalesced access {0} {1}: {2} sectors a request where {3} would do "
        "({4}x)",
        gerundOf(A.Worst.Op), quoted(A.Name, "global memory"),
        numberText(A.Actual / A.Requests), numberText(A.Ideal / A.Requests),
        numberText(A.ratio()));
    explain(Finding, A);
    if (IsFree)
      Finding.note(A.Where, "the warp uses the rest of each sector at once, so "
                            "this costs little");
    finish(Finding, All, W);
    if (std::optional<Change> Wanted = changeFor(All, W))
      Finding.ask(std::move(*Wanted));
    Finding->Evidence.Access->Remedied = packed(A.Worst.Lanes);
  }
  for (const Profile &Run : All.Profiles)
    checkRereading(All, Run, Out);
}

} // namespace cudamem
