#include "checks/Findings.h"

#include "checks/Layouts.h"
#include "checks/Thresholds.h"
#include "checks/Waste.h"

#include <map>

namespace cudamem {
namespace {

/// The bytes that the kernel can add and still launch as it does.
uint64_t spareBytes(const Facts &All, const Profile &Run) {
  const Kernel &K = All.Kernels[Run.Kernel];
  uint64_t Used = K.StaticSharedBytes;
  for (unsigned Index : K.Launches)
    Used = std::max(Used, K.StaticSharedBytes +
                              All.Launches[Index].DynamicBytes.value_or(0));
  return DefaultSharedLimit - std::min(Used, DefaultSharedLimit);
}

/// Elements added to each row, by array.
using Paddings = std::map<Place, uint64_t>;

/// The most that the kernel's arrays can take, in whatever order they are laid.
uint64_t paddedBytes(const Kernel &K, const Paddings &Added) {
  uint64_t Bytes = 0, LeastAlignment = UINT64_MAX;
  for (const DeviceVariable &Array : K.Shared)
    LeastAlignment = std::min(LeastAlignment, Array.Alignment);
  for (const DeviceVariable &Array : K.Shared) {
    uint64_t Own = Array.Bytes;
    if (auto Pad = Added.find(Array.Where); Pad != Added.end() && Array.Columns)
      Own += Own / Array.Columns * Pad->second;
    // Each array starts at a multiple of the least alignment, or after a gap.
    Bytes +=
        llvm::alignTo(Own, LeastAlignment) + Array.Alignment - LeastAlignment;
  }
  return Bytes;
}

/// Adds a padding to \p Granted if every kernel that has the array can take it,
/// together with the others.
bool grant(Paddings &Granted, const Facts &All, const Place &Array,
           uint64_t Elements) {
  Paddings Wanted = Granted;
  if (Wanted.try_emplace(Array, Elements).first->second != Elements)
    return false;
  bool IsUsed = false;
  for (const Kernel &K : All.Kernels)
    for (const DeviceVariable &Own : K.Shared) {
      if (Own.Where != Array)
        continue;
      if (!Own.MayBePadded || paddedBytes(K, Wanted) > DefaultSharedLimit)
        return false;
      IsUsed = true;
    }
  if (IsUsed)
    Granted = std::move(Wanted);
  return IsUsed;
}

Fix padding(const DeviceVariable &Array, uint64_t Elements) {
  Place Start = *Array.ColumnsText, End = Start;
  std::tie(Start.EndLine, Start.EndColumn) =
      std::pair(Start.Line, Start.Column);
  std::tie(End.Line, End.Column) = std::pair(End.EndLine, End.EndColumn);
  Fix Padded{
      llvm::formatv("pad the rows of '{0}' by {1}", Array.Name, Elements)};
  std::string Sum = " + " + std::to_string(Elements);
  if (Array.ColumnsTextIsSimple)
    Padded.Edits = {{End, Sum}};
  else
    Padded.Edits = {{Start, "("}, {End, ")" + Sum}};
  return Padded;
}

/// The size of what the array's indices count. An array of bytes, or one that
/// another type is laid over, is only room.
uint64_t unitOf(const DeviceVariable &Array, const Access &A,
                const Relayout &Layout) {
  uint64_t Bytes = !Array.Columns && (A.IsSubscript || Array.ElementBytes == 1)
                       ? A.ElementBytes
                       : Array.ElementBytes;
  return Layout.RowBytes % Bytes || Layout.PadBytes % Bytes ||
                 Layout.UnitBytes % Bytes
             ? 1
             : Bytes;
}

/// Such as "c ^ (r / 4 % 2 * 8)", with no factor of 1.
std::string swizzleText(const Relayout &Layout, uint64_t Unit) {
  return "c ^ (r" + termText('/', Layout.RowsAlike) +
         termText('%', Layout.Period) + termText('*', Layout.UnitBytes / Unit) +
         ")";
}

void describe(Draft &Finding, const Kernel &K, const DeviceVariable &Array,
              const Access &A, const Relayout &Layout) {
  uint64_t Unit = unitOf(Array, A, Layout);
  uint64_t Row = Layout.RowBytes / Unit, Pad = Layout.PadBytes / Unit;
  llvm::StringRef Units =
      Unit == Array.ElementBytes || Unit > 1 ? "elements" : "bytes";
  auto Outcome = [&](llvm::StringRef Ending) -> std::string {
    return Layout.RatioLeft <= threshold::CuredRatio
               ? llvm::formatv("remove{0} the conflict", Ending).str()
               : llvm::formatv("cut{0} it to {1}x", Ending,
                               numberText(Layout.RatioLeft))
                     .str();
  };
  if (!Array.Columns && Layout.RowBytes == A.RecordBytes && Pad)
    Finding.note(
        Array.Where,
        "adding {0} to each '{1}' {2}, as does an array for each field",
        bytesText(Layout.PadBytes), A.Record, Outcome("s"));
  else if (!Pad && K.UsesCute)
    Finding.note(
        Array.Where, "composing its layout with `Swizzle<{0},{1},{2}>` {3}",
        llvm::Log2_64(Layout.Period), llvm::Log2_64(Layout.UnitBytes / Unit),
        llvm::Log2_64(Layout.RowBytes * Layout.RowsAlike / Layout.UnitBytes),
        Outcome("s"));
  else if (!Pad)
    Finding.note(Array.Where,
                 "with rows of {0} {1}, using column `{2}` of row `r` in every "
                 "access {3} and needs no more memory",
                 Row, Units, swizzleText(Layout, Unit), Outcome("s"));
  else if (!Array.Columns && A.RowBytes)
    Finding.note(A.Where, "rows of {0} {1} {2}", Row + Pad, Units, Outcome(""));
  else if (!Array.Columns)
    Finding.note(
        Array.Where,
        "a gap of {0} after every {1} {2}, as in `i + i / {1}{3}`, {4}", Pad,
        Row, Units, termText('*', Pad), Outcome("s"));
  else
    Finding.note(Array.ColumnsText.value_or(Array.Where),
                 "rows of {0} {1} and add {2}", Row + Pad, Outcome(""),
                 bytesText(Array.Bytes / Layout.RowBytes * Layout.PadBytes));
}

bool staysInRows(const Facts &All, const Place &Array) {
  bool IsUsed = false;
  for (const Kernel &K : All.Kernels)
    for (const DeviceVariable &Own : K.Shared) {
      if (Own.Where == Array && !Own.StaysInRows)
        return false;
      IsUsed |= Own.Where == Array;
    }
  return IsUsed;
}

/// In every launch and instantiation of the kernel.
std::vector<Place> accessesTo(const Facts &All, const Wasteful &W) {
  const DeviceVariable &Array = W.Run.Shared[*W.Made.Variable];
  std::set<Place> Found;
  for (const Profile &Run : All.Profiles)
    for (const Access &A : Run.Accesses)
      if (const DeviceVariable *Used =
              A.Variable ? &Run.Shared[*A.Variable] : nullptr;
          Used &&
          All.Kernels[Run.Kernel].Where == All.Kernels[W.Run.Kernel].Where &&
          (Array.Bytes ? Used->Where == Array.Where : !Used->Bytes))
        Found.insert(A.Worst.Expression);
  return {Found.begin(), Found.end()};
}

void advise(Draft &Finding, const Facts &All, const Wasteful &W,
            Paddings &Granted) {
  const Access &A = W.Made;
  const Kernel &K = All.Kernels[W.Run.Kernel];
  const DeviceVariable &Array = W.Run.Shared[*A.Variable];
  std::optional<Relayout> Better =
      findRelayout(W.Run, A,
                   {spareBytes(All, W.Run),
                    K.MovesMatrices && !Array.ColumnsText, K.UsesCute});
  if (!Better) {
    Finding.note(A.Where, "no small padding or plain swizzle removes it; let "
                          "the lanes of a warp use consecutive words");
    return;
  }
  Finding->Evidence.Access->Remedied = Better->apply(A.Worst.Lanes);
  describe(Finding, K, Array, A, *Better);
  uint64_t Pad = Better->PadBytes / unitOf(Array, A, *Better);
  if (Array.Columns && !staysInRows(All, Array.Where))
    return;
  if (!Pad || !Array.Columns) {
    Finding.ask(Reindex{Array.Where, accessesTo(All, W), !Array.Bytes,
                        Better->RowBytes, Better->PadBytes, Better->UnitBytes,
                        Better->Period, Better->RowsAlike});
    return;
  }
  Fix Padded = padding(Array, Pad);
  Padded.IsSafe = grant(Granted, All, Array.Where, Pad);
  if (Padded.IsSafe || W.Matters)
    Finding->Remedy = std::move(Padded);
}

} // namespace

void checkBankConflict(const Facts &All, Findings &Out) {
  Paddings Granted;
  for (const Wasteful &W : wastefulAccesses(All, Space::Shared)) {
    const Access &A = W.Made;
    Conflict Worst = worstConflict(A.Worst.Lanes, A.Worst.Op);
    Draft Finding =
        Out.report(W.Matters ? Level::Warning : Level::Note, "conflict",
                   siteOf(A), "{0}-way bank conflict {1} {2}", Worst.Degree,
                   gerundOf(A.Worst.Op), quoted(A.Name, "shared memory"));
    Request Queue = A.Worst.Lanes;
    Queue.Active = Worst.Lanes;
    std::optional<int64_t> Stride = laneStride(Queue);
    Finding.note(A.Where,
                 "lanes {0} {1} in bank {2}: {3} passes where {4} would do",
                 lanesText(Worst.Lanes),
                 Stride ? "are " + bytesText(*Stride) + " apart, all"
                        : "use different words",
                 Worst.Bank, W.Worst.Actual, W.Worst.Ideal);
    if (A.ratio() < 0.9 * W.Worst.Actual / W.Worst.Ideal)
      Finding->Notes.back().Message +=
          " (" + numberText(A.ratio()) + "x over all its requests)";
    if (unsigned Width = A.Worst.Lanes.Width; Width > A.WrittenWidth)
      Finding.note(A.Where,
                   "the compiler can fuse it with its neighbours into {0}-byte "
                   "accesses, which are counted here",
                   Width);
    finish(Finding, All, W);
    advise(Finding, All, W, Granted);
  }
}

} // namespace cudamem
