#include "analysis/device/observers/AccessFacts.h"

#include "analysis/facts/Shapes.h"
#include "analysis/hardware/Costs.h"

using namespace clang;

namespace cudamem {

namespace {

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

unsigned sharingWarps(const LaunchView &Run, const AccessRecord &R,
                      const AccessWitness &Made) {
  // One stand-in serves all warps for what each of them loads.
  if (Run.Guesses.those(Role::Loaded, R.StandIns) ||
      (!Made.Buffer && Made.Variable.empty()))
    return 0;
  size_t Same = llvm::count(R.Openings, R.Openings.empty() ? 0 : R.Openings[0]);
  size_t Warps = warpsOf(Run.Input.Launch.Block);
  return Same > 1 ? Warps * Same / R.Openings.size() : 0;
}

/// Whether each thread appends a record, as to a message, whose length nothing
/// else in the program relies on. The rows of a matrix or image would have
/// readers.
bool packsRecords(const LaunchView &Run, const AccessLog &Log,
                  const AccessRecord &R, StandInSet Pitches) {
  return R.Op == Operation::Store && !Log.hasCalledUnseen() &&
         Run.Guesses.those(Role::PassedOn, Pitches) == Pitches &&
         !Run.Guesses.those(Role::LargerThanStandIn, Pitches) &&
         llvm::none_of(Log.records(), [&](const AccessRecord &Other) {
           return Other.Op != Operation::Store && (Other.Scales & Pitches);
         });
}

/// Says what a wasteful access rests on.
void describeDoubt(const LaunchView &Run, const AccessLog &Log,
                   const AccessRecord &R, Access &Out) {
  StandInSet Pitches = Run.Guesses.those(Role::SetsLanesApart, R.Scales);
  Out.Assumed = Run.Guesses.describe(
      Pitches ? Pitches : Run.Guesses.those(Role::SetsLanesApart, R.StandIns));
  if (Run.Input.AssumedBlockAxes)
    Out.AssumedBlock = Run.Input.Launch.Block;
  // Rows of which a thread uses only a few elements may be no longer than that.
  double BytesOfThread = R.Plain.Requests * R.Width / warpsOf(Run.Input.Launch);
  if (Out.FollowsData && R.IsScattered)
    Out.Only = {Proviso::IfScattered};
  else if (!R.IsEverLikely && !Out.FollowsData)
    Out.Only = {Proviso::IfBranchIsTaken};
  // A lane that walks its own row wastes as much alone as with others.
  else if (!R.IsEverCertain &&
           !(R.IsEverOutsideFork && R.WalksInLoop && R.In == Space::Global))
    Out.Only = {Proviso::IfMostLanesGetHere};
  else if (Pitches && R.In == Space::Global && R.WalksInLoop &&
           (std::max<double>(BytesOfThread, R.RunBytes) <
                cheapRecordLimit(R.Op, R.Width) ||
            packsRecords(Run, Log, R, Pitches)))
    Out.Only = {Proviso::UnlessSmall, Run.Guesses.describe(Pitches)};
}

Access describeAccess(const LaunchView &Run, const AccessLog &Log,
                      const AccessRecord &R) {
  Program &Source = Run.Source;
  Access Out{Source.Where.of(R.Reported), baseName(R.Reported)};
  // One known request among unknown ones, as in a binary search, says nothing.
  bool IsUnknown = R.UnknownRequests > R.Plain.Requests / 2;
  Out.FollowsData = IsUnknown && R.Typical.Requests > R.UnknownRequests / 2;
  const Tally &Issued = Out.FollowsData ? R.Typical : R.issued();
  Out.Worst = Run.Objects.witnessOf(R, Issued.Worst);
  Out.Worst.NeedsLargerSizes =
      Run.Guesses.those(Role::LargerThanStandIn, R.StandIns);
  Out.ElementBytes = Out.WrittenWidth = R.Width;
  Out.IsAlternative = !R.IsEverTaken;
  if (R.Variable &&
      (Out.Name.empty() || R.Reported != R.Expression ||
       (R.IsAddress && !R.Expression->getType()->isPointerType())))
    Out.Name = Run.Objects.declarationOf(R.Variable)->getNameAsString();
  Out.Function = plainName(R.Function);
  if (IsUnknown && !Out.FollowsData) {
    Out.Known = Basis::Unknown;
    Out.Requests = R.UnknownRequests + R.Plain.Requests;
    return Out;
  }
  if (R.StandIns || Run.Input.AssumedBlockAxes || !R.IsEverLikely ||
      !R.IsEverCertain || R.UnknownRequests)
    Out.Known = Basis::Assumed;
  // One warp looked at such a branch, where all would take it.
  double Scale =
      Out.IsAlternative ? warpsOf(Run.Input.Launch) / Log.firstWeight() : 1;
  Out.Requests = Issued.Requests * Scale;
  Out.Actual = Issued.Actual * Scale;
  Out.Ideal = Issued.Ideal * Scale;
  Out.Lines = Issued.Lines * Scale;
  Out.SpanBytes = double(Issued.Highest) - double(Issued.Lowest);
  Out.Patterns = Issued.Patterns;
  if (Run.Input.Launch.Block[1] > 1 && R.AtOrigin && R.AtSecondRow) {
    int64_t Step = std::abs(*R.AtSecondRow - *R.AtOrigin);
    Out.IsContiguousInY = Step && Step <= R.Width;
    Out.StepsFarInY = Step > R.Width;
  }
  Out.SharingWarps = sharingWarps(Run, R, Out.Worst);
  if (!isWasteful(Out.Actual, Out.Ideal))
    return Out;

  // A probe sees the access as it is written, before any fusing.
  const Tally &Written = Out.FollowsData ? Issued : R.Plain;
  Out.Worst.Actual = std::min(Written.Actual, 0x1p62);
  Out.Worst.Ideal = std::min(Written.Ideal, 0x1p62);
  if (R.HelperCall)
    Out.HelperCall = Source.Where.of(R.HelperCall);
  Out.RunBytes = R.RunBytes;
  Out.RunFillsSectors = R.RunFillsSectors;
  Out.SharesSectors = R.SharesSectors;
  Out.WalksInLoop = R.WalksInLoop;
  QualType Type = R.Expression->getType();
  if (R.IsAddress && Type->isPointerType())
    Type = Type->getPointeeType();
  Out.ElementBytes = std::max<int64_t>(Source.Types.size(Type), R.Width);
  const RecordDecl *Record = Type->getAsRecordDecl();
  Out.IsLibraryState =
      Record && isInLibrary(Record) && Out.ElementBytes > SectorBytes;
  Out.IsSubscript =
      isa<ArraySubscriptExpr>(R.Expression->IgnoreParenImpCasts());
  Out.RowBytes = rowBytesOf(Source, R.Expression);
  describeField(Source, R.Expression, Out);
  describeDoubt(Run, Log, R, Out);
  return Out;
}

} // namespace

void describeAccesses(const LaunchView &Run, const AccessLog &Log,
                      Profile &Out) {
  llvm::SmallDenseMap<ObjectId, unsigned> Variables;
  for (const AccessRecord &R : Log.records()) {
    Out.Accesses.push_back(describeAccess(Run, Log, R));
    if (R.In != Space::Shared)
      continue;
    auto [Entry, IsNew] = Variables.try_emplace(R.Variable, Out.Shared.size());
    Out.Accesses.back().Variable = Entry->second;
    if (IsNew)
      Out.Shared.push_back(Run.Source.describeVariable(
          cast<VarDecl>(Run.Objects.declarationOf(R.Variable))));
  }
}

} // namespace cudamem
