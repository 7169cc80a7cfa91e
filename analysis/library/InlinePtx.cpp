// Runs the instructions of an `asm` statement that make addresses or use them.

#include "analysis/library/Models.h"

#include "analysis/library/Intrinsics.h"
#include "analysis/library/PtxArithmetic.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cudamem {
namespace {

/// `ldmatrix` takes the address of one 16-byte row from each of 8 lanes.
constexpr unsigned MatrixRows = 8;

class AssemblyRun {
public:
  AssemblyRun(WarpContext &W, const GCCAsmStmt *S) : W(W), S(S) {}
  void run();

private:
  struct Register {
    Value Held = Value::unknown(ValueKind::Integer);
    const Expr *Source = nullptr;
  };
  std::optional<Value> specialRegister(StringRef Name);
  Register read(StringRef Operand);
  Register addressIn(StringRef Operand, bool IsShared);
  void access(const PtxInstruction &I, StringRef Operand, int64_t Bytes,
              Operation Op, bool IsShared);
  /// Nothing for a result that we do not work out.
  std::optional<Register> resultOf(const PtxInstruction &I);
  void perform(const PtxInstruction &I, bool IsForAll);
  void moveMatrices(const PtxInstruction &I);
  void copyAsync(const PtxInstruction &I);
  void copyInBulk(const PtxInstruction &I);
  void useMemory(const PtxInstruction &I);
  void step(const PtxInstruction &I);

  WarpContext &W;
  const GCCAsmStmt *S;
  llvm::StringMap<Register> Registers;
  llvm::StringSet<> Predicates, Computed;
  /// A branch has been passed, so the rest may be skipped.
  bool MayBeSkipped = false;
};

std::optional<Value> AssemblyRun::specialRegister(StringRef Name) {
  if (Name == "laneid")
    return W.laneId();
  auto [Vector, Component] = Name.split('.');
  constexpr std::pair<StringRef, Coordinates> Vectors[] = {
      {"tid", ThreadIndex},
      {"ctaid", BlockIndex},
      {"ntid", BlockSize},
      {"nctaid", GridSize}};
  for (auto [Known, Which] : Vectors)
    if (Vector == Known && llvm::is_contained({"x", "y", "z"}, Component))
      return W.coordinate(Which, Component[0] - 'x');
  return std::nullopt;
}

AssemblyRun::Register AssemblyRun::read(StringRef Operand) {
  Operand = Operand.trim();
  int64_t Number = 0;
  if (!Operand.getAsInteger(0, Number))
    return {Value::integer(Number)};
  if (std::optional<Value> Special = Operand.starts_with("%")
                                         ? specialRegister(Operand.ltrim('%'))
                                         : std::nullopt)
    return {*Special};
  return Registers.lookup(Operand);
}

void AssemblyRun::access(const PtxInstruction &I, StringRef Operand,
                         int64_t Bytes, Operation Op, bool IsShared) {
  if (auto [Address, Source] = addressIn(Operand, IsShared); Source)
    W.access(Address, {Op, Bytes, Bytes, Source, /*IsAddress=*/true});
  if (I.has("volatile") || I.has("acquire") || I.has("relaxed"))
    W.signal();
}

/// Has no source unless \p Operand is an address made from an expression.
AssemblyRun::Register AssemblyRun::addressIn(StringRef Operand, bool IsShared) {
  if (!Operand.consume_front("[") || !Operand.consume_back("]"))
    return {};
  auto [BaseText, OffsetText] = Operand.split('+');
  Register Address = read(BaseText);
  if (IsShared)
    Address.Held = W.fromSharedWindow(Address.Held);
  if (!OffsetText.empty())
    Address.Held = W.advance(Address.Held, read(OffsetText).Held, 1);
  return Address;
}

void AssemblyRun::moveMatrices(const PtxInstruction &I) {
  bool Loads = I.Parts[0] == "ldmatrix";
  unsigned Rows = MatrixRows * (I.has("m16n16") ? 2 : 1) *
                  (I.has("x4")   ? 4
                   : I.has("x2") ? 2
                                 : 1);
  WithLanes Givers = W.onlyOn(firstLanes(Rows));
  access(I, I.Operands[Loads], MaxAccessBytes,
         Loads ? Operation::Load : Operation::Store, true);
}

void AssemblyRun::copyAsync(const PtxInstruction &I) {
  Value Bytes = read(I.Operands[2]).Held;
  Register To = addressIn(I.Operands[0], true),
           From = addressIn(I.Operands[1], false);
  // A cache policy comes last, after any source size.
  bool HasSourceSize =
      I.Operands.size() > 3U + llvm::is_contained(I.Parts, "L2::cache_hint");
  // A predicate in its place says whether to ignore the source.
  Value SourceBytes = HasSourceSize ? read(I.Operands[3]).Held : Bytes;
  if (HasSourceSize && Predicates.contains(I.Operands[3]))
    SourceBytes =
        W.apply(Operator::Multiply, Bytes,
                W.apply(Operator::Equal, SourceBytes, {}, IntType), IntType);
  if (Bytes.isConstant())
    cudamem::copyAsync(W, {To.Held, To.Source}, {From.Held, From.Source},
                       Bytes.Bits, SourceBytes);
}

void AssemblyRun::copyInBulk(const PtxInstruction &I) {
  Value Bytes = read(I.Operands[2]).Held;
  // The destination's space is named first.
  auto Spaces = llvm::make_filter_range(I.Parts, [](StringRef Part) {
    return Part == "global" || Part.starts_with("shared");
  });
  if (!Bytes.isConstant() || Bytes.Bits <= 0 || Bytes.Bits > INT32_MAX)
    return;
  for (auto [Op, Space, Operand] : llvm::zip(
           std::array{Operation::Store, Operation::Load}, Spaces, I.Operands)) {
    Register Address = addressIn(Operand, Space != "global");
    W.span(Address.Held, {.Op = Op,
                          .Bytes = Bytes.Bits,
                          .Alignment = BulkCopyUnit,
                          .Site = Address.Source,
                          .IsAddress = true,
                          .IsAsynchronous = Op == Operation::Store});
  }
}

std::optional<AssemblyRun::Register>
AssemblyRun::resultOf(const PtxInstruction &I) {
  StringRef Name = I.Parts[0];
  if (I.Operands.size() == 2 && (Name == "mov" || Name == "cvta")) {
    Register Moved = read(I.Operands[1]);
    if (Name == "cvta" && I.has("to") && I.has("shared"))
      Moved.Held = W.toSharedWindow(Moved.Held);
    return Moved;
  }
  llvm::SmallVector<Value, 3> Operands;
  const Expr *Source = nullptr;
  for (StringRef Operand : llvm::drop_begin(I.Operands)) {
    Register Given = read(Operand);
    // An access is reported at the pointer that its address comes from.
    if (!Source || Given.Held.Kind == ValueKind::Pointer)
      Source = Given.Source;
    Operands.push_back(std::move(Given.Held));
  }
  if (std::optional<Value> Result = computePtx(W, I, Operands))
    return Register{*Result, Source};
  return std::nullopt;
}

void AssemblyRun::perform(const PtxInstruction &I, bool IsForAll) {
  StringRef Name = I.Parts[0];
  if (I.has("sync"))
    W.meet(S);
  llvm::SaveAndRestore Starts = W.startingCopies(
      Name == "mbarrier" && !I.has("try_wait") && !I.has("test_wait"));
  if (Name == "membar" || Name == "fence") {
    W.fence();
  } else if (Name == "call" ||
             (Name == "cp" && (I.has("mbarrier") || I.has("bulk")) &&
              I.Operands.size() < 3)) {
    W.possibleBarrier();
  } else if (Name == "cp" && I.Operands.size() < 2) {
    if (!I.has("wait_group"))
      W.commitCopies();
    if (!I.has("commit_group"))
      W.waitForCopies(I.Operands.empty() ? Value() : read(I.Operands[0]).Held);
  } else if (Name == "bar" || Name == "barrier" || Name == "mbarrier") {
    if (I.has("sync") && I.Operands.size() == 1 && !I.has("warp") && IsForAll)
      W.barrier(S);
    else if (!I.has("warp"))
      W.possibleBarrier();
  } else if (Name == "bra" || Name == "brx") {
    MayBeSkipped = true;
    // It may lead back, and compute them again.
    for (StringRef Known : Computed.keys())
      Registers.erase(Known);
  } else if (I.Operands.size() > 1) {
    useMemory(I);
  }
}

void AssemblyRun::step(const PtxInstruction &I) {
  Value Guard = I.Guard.empty() ? Value::integer(1) : read(I.Guard).Held;
  bool IsSure = !MayBeSkipped && !(Guard.Unknown & W.activeLanes()) &&
                !Guard.StandIns && !Guard.Doubts.has(Doubt::Guess);
  LaneMask Lanes = !IsSure            ? AllLanes
                   : I.IsGuardNegated ? ~Guard.nonZero()
                                      : Guard.nonZero();
  bool Writes = !I.Operands.empty() && !I.Operands[0].starts_with("[");
  if (Writes && (I.Parts[0] == "setp" || I.has("pred")))
    Predicates.insert(I.Operands[0]);
  if (!(Lanes & W.activeLanes()))
    return;
  if (I.Parts[0] == "exit" || I.Parts[0] == "trap")
    return W.exit(Lanes, IsSure);
  {
    WithLanes Chosen = W.onlyOn(Lanes);
    WithDoubt Unsure = W.unsureOfLanes(!IsSure);
    perform(I, IsSure && I.Guard.empty());
  }
  if (!Writes)
    return;
  std::optional<Register> Result = IsSure ? resultOf(I) : std::nullopt;
  if (Result)
    Result->Held =
        blend(Lanes, Result->Held, Registers.lookup(I.Operands[0]).Held);
  for (StringRef Listed : llvm::split(I.Operands[0], ','))
    for (StringRef Name : llvm::split(Listed, '|'))
      Registers.erase(Name.trim("{} \t\r\n"));
  if (!Result)
    return;
  Registers[I.Operands[0]] = std::move(*Result);
  Computed.insert(I.Operands[0]);
}

void AssemblyRun::useMemory(const PtxInstruction &I) {
  StringRef Name = I.Parts[0];
  bool IsShared = I.has("shared");
  if ((Name == "ld" || Name == "ldu") && !I.has("param") && !I.has("const")) {
    access(I, I.Operands[1], I.bytes(), Operation::Load, IsShared);
  } else if (Name == "st") {
    // It lands when an mbarrier says so.
    if (I.has("async"))
      W.possibleBarrier();
    access(I, I.Operands[0], I.bytes(), Operation::Store, IsShared);
  } else if (Name == "atom" || Name == "red") {
    access(I, I.Operands[Name == "atom"], I.bytes(), Operation::Atomic,
           IsShared);
  } else if (Name == "ldmatrix" || Name == "stmatrix") {
    moveMatrices(I);
  } else if (Name == "cp" && I.has("async") && !I.has("bulk") &&
             I.Operands.size() > 2) {
    copyAsync(I);
  } else if (Name == "cp" && !I.has("tensor") && !I.has("prefetch") &&
             I.Operands.size() > 2) {
    copyInBulk(I);
  }
  // These write shared memory in ways that we do not follow.
  if (I.has("bulk") || Name == "wmma" || Name == "tcgen05")
    W.fence();
}

void AssemblyRun::run() {
  auto NameOf = [](unsigned Index) { return "%" + std::to_string(Index); };
  llvm::SmallVector<Value, 4> Outputs;
  for (auto [Index, Output] : llvm::enumerate(S->outputs())) {
    Outputs.push_back(W.evaluate(Output));
    if (S->isOutputPlusConstraint(Index) &&
        !Layout::isAggregate(Output->getType()))
      Registers[NameOf(Index)] = {
          W.load(Outputs.back(), Output->getType(), Output), Output};
  }
  for (auto [Index, Input] : llvm::enumerate(S->inputs()))
    Registers[NameOf(Outputs.size() + Index)] = {W.evaluate(Input), Input};
  std::string Text = S->getAsmString();
  for (const PtxInstruction &I : parsePtx(Text))
    step(I);
  for (auto [Index, Address] : llvm::enumerate(Outputs)) {
    const Expr *Output = S->getOutputExpr(Index);
    QualType Type = Output->getType();
    Value Held = Registers.lookup(NameOf(Index)).Held;
    if (Layout::isAggregate(Type))
      W.forget(Address, W.Types.size(Type));
    else if (ScalarType Scalar = W.Types.scalar(Type); Held.Kind != Scalar.Kind)
      W.store(Address, Type, W.unknown(Type, Output), Output);
    else
      W.store(Address, Type,
              Scalar.Kind == ValueKind::Integer
                  ? convert(Held, LongType, Scalar)
                  : Held,
              Output);
  }
}

} // namespace

void runInlinePtx(WarpContext &W, const GCCAsmStmt *S) {
  AssemblyRun(W, S).run();
}

} // namespace cudamem
