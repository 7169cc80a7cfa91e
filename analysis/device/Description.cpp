// Turns the log of a run into facts that outlive the AST.

#include "analysis/device/Profiler.h"

#include "analysis/facts/Shapes.h"
#include "analysis/hardware/Costs.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudamem {
namespace {

AccessWitness witnessOf(Warp &Run, const AccessRecord &R, const Sample &Made) {
  Program &Source = Run.Source;
  AccessWitness W{Source.Where.of(R.Expression), R.IsAddress};
  W.InsideMacro = !Source.Where.isSpelledOut(R.Expression->getSourceRange());
  W.In = R.In;
  W.Op = R.Op;
  W.NeedsLargerSizes = Run.Guesses.outgrown(R.StandIns);
  W.Lanes = Made.Lanes;
  W.BlockIndex = Made.By.Block;
  W.Warp = Made.By.Warp;
  W.Buffer = Run.bufferOf(Made.Object);
  if (const Object *O = Run.Objects.find(Made.Object)) {
    W.Variable = identifierOf(O->Declaration);
    if (O->Bytes)
      W.ObjectBytes = O->Bytes;
  }
  return W;
}

void describeField(Program &Source, const Expr *E, Access &Out) {
  for (E = E->IgnoreParenImpCasts(); E;) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
    const auto *Field = dyn_cast<MemberExpr>(
        Element ? Element->getBase()->IgnoreParenImpCasts() : E);
    if (!Field || (Element && Field->getType()->isPointerType()))
      return;
    QualType Record = Field->getBase()->getType();
    if (Field->isArrow())
      Record = Record->getPointeeType();
    if (Out.Field.empty())
      Out.Field = Field->getMemberDecl()->getNameAsString();
    Out.Record = typeName(Record.getUnqualifiedType(), Source.AST);
    Out.RecordBytes = Source.Types.size(Record);
    E = Field->isArrow() ? nullptr : Field->getBase()->IgnoreParenImpCasts();
  }
}

unsigned rowBytesOf(Program &Source, const Expr *E) {
  const auto *Element = dyn_cast<ArraySubscriptExpr>(E->IgnoreParenImpCasts());
  const Expr *Row =
      Element ? Element->getBase()->IgnoreParenImpCasts() : nullptr;
  return isa_and_nonnull<ArraySubscriptExpr>(Row) &&
                 Row->getType()->isArrayType()
             ? Source.Types.size(Row->getType())
             : 0;
}

unsigned sharingWarps(const Warp &Run, const AccessRecord &R,
                      const AccessWitness &Made) {
  // One stand-in serves all warps for what each of them loads.
  if (Run.Guesses.loaded(R.StandIns) || (!Made.Buffer && Made.Variable.empty()))
    return 0;
  size_t Same = llvm::count(R.Openings, R.Openings.empty() ? 0 : R.Openings[0]);
  size_t Warps = warpsOf(Run.Input.Launch.Block);
  return Same > 1 ? Warps * Same / R.Openings.size() : 0;
}

/// Whether each thread appends a record, as to a message, whose length nothing
/// else in the program relies on. The rows of a matrix or image would have
/// readers.
bool packsRecords(const Warp &Run, const AccessRecord &R, StandInSet Pitches) {
  return R.Op == Operation::Store && !Run.HasCalledUnseen &&
         Run.Guesses.passedOn(Pitches) == Pitches &&
         !Run.Guesses.outgrown(Pitches) &&
         llvm::none_of(Run.Log.Records, [&](const AccessRecord &Other) {
           return Other.Op != Operation::Store && (Other.Scales & Pitches);
         });
}

/// Says what a wasteful access rests on.
void describeDoubt(const Warp &Run, const AccessRecord &R, Access &Out) {
  const Shape &Block = Run.Input.Launch.Block;
  StandInSet Pitches = Run.Guesses.shapers(R.Scales);
  Out.Assumption =
      Run.Guesses.values(Pitches ? Pitches : Run.Guesses.shapers(R.StandIns));
  // Rows of which a thread uses only a few elements may be no longer than that.
  double BytesOfThread = R.Plain.Requests * R.Width / warpsOf(Run.Input.Launch);
  if (Pitches && R.In == Space::Global && R.WalksInLoop &&
      (std::max<double>(BytesOfThread, R.RunBytes) < cheapRecordLimit(R.Op) ||
       packsRecords(Run, R, Pitches)))
    Out.Condition = "unless " + Run.Guesses.names(Pitches) + " is small";
  if (Run.Input.AssumedBlockAxes)
    Out.Assumption += llvm::formatv("{0}blocks are ({1}, {2}, {3})",
                                    Out.Assumption.empty() ? "" : " and ",
                                    Block[0], Block[1], Block[2]);
  if (!R.IsEverLikely)
    Out.Condition = "if this branch is taken with such values";
  else if (!R.IsEverCertain)
    Out.Condition = "if most lanes get here";
}

Access describeAccess(Warp &Run, const AccessRecord &R) {
  Program &Source = Run.Source;
  const Tally &Issued = R.issued();
  Access Out{Source.Where.of(R.Reported), baseName(R.Reported)};
  Out.Worst = witnessOf(Run, R, Issued.Worst);
  Out.ElementBytes = Out.WrittenWidth = R.Width;
  Out.IsAlternative = !R.IsEverTaken;
  if (R.Variable &&
      (Out.Name.empty() || R.Reported != R.Expression ||
       (R.IsAddress && !R.Expression->getType()->isPointerType())))
    Out.Name = Run.Objects.find(R.Variable)->Declaration->getNameAsString();
  Out.Function = plainName(R.Function);
  // One known request among unknown ones, as in a binary search, says nothing.
  if (R.UnknownRequests > R.Plain.Requests / 2) {
    Out.Known = Basis::Unknown;
    Out.Requests = R.UnknownRequests + R.Plain.Requests;
    return Out;
  }
  if (R.StandIns || Run.Input.AssumedBlockAxes || !R.IsEverLikely ||
      !R.IsEverCertain || R.UnknownRequests)
    Out.Known = Basis::Assumed;
  // One warp looked at such a branch, where all would take it.
  double Scale =
      Out.IsAlternative ? warpsOf(Run.Input.Launch) / Run.FirstWeight : 1;
  Out.Requests = Issued.Requests * Scale;
  Out.Actual = Issued.Actual * Scale;
  Out.Ideal = Issued.Ideal * Scale;
  Out.Patterns = Issued.Patterns;
  Out.SharingWarps = sharingWarps(Run, R, Out.Worst);
  if (!isWasteful(Out.Actual, Out.Ideal))
    return Out;

  // A probe sees the access as it is written, before any fusing.
  Out.Worst.Actual = std::min(R.Plain.Actual, 0x1p62);
  Out.Worst.Ideal = std::min(R.Plain.Ideal, 0x1p62);
  Out.RunBytes = R.RunBytes;
  Out.RunFillsSectors = R.RunFillsSectors;
  Out.SharesSectors = R.SharesSectors;
  Out.WalksInLoop = R.WalksInLoop;
  Out.IsContiguousInY = Run.Input.Launch.Block[1] > 1 && R.AtOrigin &&
                        R.AtSecondRow && *R.AtSecondRow - *R.AtOrigin >= 0 &&
                        *R.AtSecondRow - *R.AtOrigin <= R.Width;
  QualType Type = R.Expression->getType();
  if (R.IsAddress && Type->isPointerType())
    Type = Type->getPointeeType();
  Out.ElementBytes = std::max<int64_t>(Source.Types.size(Type), R.Width);
  const RecordDecl *Record = Type->getAsRecordDecl();
  Out.IsLibraryState =
      Record && Source.isInLibrary(Record) && Out.ElementBytes > SectorBytes;
  Out.RowBytes = rowBytesOf(Source, R.Expression);
  describeField(Source, R.Expression, Out);
  describeDoubt(Run, R, Out);
  return Out;
}

void describeHazards(Warp &Run, Profile &Out) {
  const Shape &Block = Run.Input.Launch.Block;
  auto Evidence = [&](const LaneUse &Use) {
    return witnessOf(Run, Run.Log.Records[Use.Record], Use.Made);
  };
  auto Thread = [&](const LaneUse &Use) {
    return threadAt(Block, Use.Made.By.Warp, Use.Lane);
  };
  for (const auto &[Record, Escape] : Run.Faults.Escapes)
    Out.Overruns.push_back({Record, Evidence(Escape), Thread(Escape),
                            Escape.Made.Lanes.Addresses[Escape.Lane]});
  for (const auto &[Write, Other] : Run.Faults.races())
    Out.Races.push_back({Write.Record, Other.Record, Evidence(Write),
                         Evidence(Other), Thread(Write), Thread(Other)});
}

void describeLocalArrays(Warp &Run, Profile &Out) {
  Program &Source = Run.Source;
  for (const auto &[Array, Use] : Run.LocalArrays) {
    const auto *Owner = dyn_cast<FunctionDecl>(Array->getDeclContext());
    if (!Owner || Source.isInLibrary(Array))
      continue;
    LocalArray Described{Array->getNameAsString(), plainName(Owner),
                         Source.Where.of(Array),
                         uint64_t(Source.Types.size(Array->getType()))};
    Described.Requests = Use.Requests;
    Described.IsIndexedByLane = Use.IsIndexedByLane;
    if (Use.DynamicIndex)
      Described.DynamicIndex = Source.Where.of(Use.DynamicIndex);
    Out.LocalArrays.push_back(std::move(Described));
  }
}

} // namespace

Profile describeRun(Warp &Run) {
  Profile Out{.Launch = Run.Input.Launch};
  Out.Launch.Buffers = Run.Buffers;
  Out.BufferUses = Run.BufferRecords;
  Out.IsBlockAssumed = Run.Input.AssumedBlockAxes;
  Out.Work = Run.Work;
  Out.RanOutOfSteps = Run.isSpent();
  Out.HasTooDeepCalls = Run.metTooDeepCall();
  Out.BoundsGap = Run.BoundsGap;
  Out.RaceGap = Run.RaceGap;
  bool UsesShared = llvm::any_of(Run.Log.Records, [](const AccessRecord &R) {
    return R.In == Space::Shared;
  });
  if (UsesShared &&
      Run.WarpsOfFirstBlock < std::min(warpsOf(Out.Launch.Block), 2U))
    Out.RaceGap = std::max<std::optional<Gap>>(Out.RaceGap, Gap::OneWarp);
  for (const Stmt *Site : Run.BarrierSites)
    if (Site && !Run.Source.Where.isInLibrary(Site->getBeginLoc()))
      Out.Barriers.push_back(Run.Source.Where.of(Site));
  llvm::SmallDenseMap<ObjectId, unsigned> Variables;
  for (const AccessRecord &R : Run.Log.Records) {
    Out.Accesses.push_back(describeAccess(Run, R));
    if (R.In != Space::Shared)
      continue;
    auto [Entry, IsNew] = Variables.try_emplace(R.Variable, Out.Shared.size());
    Out.Accesses.back().Variable = Entry->second;
    if (!IsNew)
      continue;
    Out.Shared.push_back(Run.Source.describeVariable(
        cast<VarDecl>(Run.Objects.find(R.Variable)->Declaration)));
  }
  describeHazards(Run, Out);
  describeLocalArrays(Run, Out);
  return Out;
}

} // namespace cudamem
