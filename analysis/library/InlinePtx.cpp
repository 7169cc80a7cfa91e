// Runs the instructions of an `asm` statement that make addresses or use them.

#include "analysis/library/Models.h"

#include "analysis/library/Intrinsics.h"
#include "analysis/syntax/Ptx.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {
namespace {

/// `ldmatrix` takes the address of one 16-byte row from each of 8 lanes.
constexpr unsigned MatrixRows = 8;

class AssemblyRun {
public:
  AssemblyRun(Warp &W, const GCCAsmStmt *S) : W(W), S(S) {}
  void run();

private:
  struct Register {
    Value Held = Value::unknown(ValueKind::Integer);
    const Expr *Source = nullptr;
  };
  Register read(StringRef Operand);
  Register addressIn(StringRef Operand, bool IsShared);
  void access(const PtxInstruction &I, StringRef Operand, int64_t Bytes,
              Operation Op, bool IsShared);
  void move(const PtxInstruction &I);
  void moveMatrices(const PtxInstruction &I);
  void copyAsync(const PtxInstruction &I);
  void useMemory(const PtxInstruction &I);
  void step(const PtxInstruction &I);

  Warp &W;
  const GCCAsmStmt *S;
  llvm::StringMap<Register> Registers;
  /// A branch has been passed, so the rest may be skipped.
  bool MayBeSkipped = false;
};

AssemblyRun::Register AssemblyRun::read(StringRef Operand) {
  Operand = Operand.trim();
  int64_t Number = 0;
  if (!Operand.getAsInteger(0, Number))
    return {Value::integer(Number)};
  if (Operand.ltrim('%') == "laneid")
    return {W.laneId()};
  return Registers.lookup(Operand);
}

void AssemblyRun::access(const PtxInstruction &I, StringRef Operand,
                         int64_t Bytes, Operation Op, bool IsShared) {
  if (auto [Address, Source] = addressIn(Operand, IsShared); Source)
    W.access(Address, Bytes, Bytes, Op, Source, true);
  W.Signals += I.has("volatile") || I.has("acquire") || I.has("relaxed");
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
  llvm::SaveAndRestore Lanes(W.Now.Active, W.Now.Active & firstLanes(Rows));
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
  if (Bytes.isConstant())
    cudamem::copyAsync(W, {To.Held, To.Source}, {From.Held, From.Source},
                       Bytes.Bits,
                       HasSourceSize ? read(I.Operands[3]).Held : Bytes);
}

void AssemblyRun::move(const PtxInstruction &I) {
  Register Moved = read(I.Operands[1]);
  if (I.Parts[0] == "cvta" && I.has("to") && I.has("shared"))
    Moved.Held = W.toSharedWindow(Moved.Held);
  Registers[I.Operands[0]] = std::move(Moved);
}

void AssemblyRun::step(const PtxInstruction &I) {
  StringRef Name = I.Parts[0];
  bool MayNotRun = I.IsPredicated || MayBeSkipped;
  bool WasUncertain =
      std::exchange(W.Now.Uncertain, W.Now.Uncertain || MayNotRun);
  if (Name == "bar" || Name == "barrier" || Name == "mbarrier") {
    if (I.has("sync") && I.Operands.size() == 1 && !I.has("warp") && !MayNotRun)
      W.barrier(S);
    else if (!I.has("warp"))
      W.possibleBarrier();
  } else if (Name == "exit" || Name == "trap") {
    WasUncertain |= MayNotRun;
    W.Now.Active = MayNotRun ? W.Now.Active : 0;
  } else if (Name == "bra" || Name == "brx") {
    MayBeSkipped = true;
  } else if (Name == "call") {
    W.possibleBarrier();
  } else if (I.Operands.size() > 1) {
    useMemory(I);
  }
  W.Now.Uncertain = WasUncertain;

  bool ChangesType = Name == "cvt" && llvm::any_of(I.Parts, [](StringRef Part) {
                       return Part.contains('f');
                     });
  if (I.Operands.size() == 2 && !MayNotRun && !ChangesType &&
      (Name == "mov" || Name == "cvt" || Name == "cvta"))
    move(I);
  else if (!I.Operands.empty() && !I.Operands[0].starts_with("["))
    for (StringRef Result : llvm::split(I.Operands[0], ','))
      Registers.erase(Result.split('|').first.trim("{} \t\r\n"));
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
  }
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
    else
      W.store(Address, Type,
              Held.Kind == W.Types.scalar(Type).Kind ? Held
                                                     : W.unknown(Type, Output),
              Output);
  }
}

} // namespace

void runInlinePtx(Warp &W, const GCCAsmStmt *S) { AssemblyRun(W, S).run(); }

} // namespace cudamem
