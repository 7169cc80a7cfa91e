// Runs the instructions of an `asm` statement that make addresses or use them.

#include "analysis/library/Models.h"

#include "analysis/library/Ptx.h"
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
  void access(const PtxInstruction &I, StringRef Operand, int64_t Bytes,
              Operation Op, bool IsShared);
  void move(const PtxInstruction &I);
  void step(const PtxInstruction &I);

  Warp &W;
  const GCCAsmStmt *S;
  llvm::StringMap<Register> Registers;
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
  if (!Operand.consume_front("[") || !Operand.consume_back("]"))
    return;
  auto [BaseText, OffsetText] = Operand.split('+');
  Register Base = read(BaseText);
  Value Address = IsShared ? W.fromSharedWindow(Base.Held) : Base.Held;
  if (!OffsetText.empty())
    Address = W.advance(Address, read(OffsetText).Held, 1);
  llvm::SaveAndRestore Doubt(W.Now.Uncertain,
                             W.Now.Uncertain || I.IsPredicated);
  W.access(Address, Bytes, MaxAccessBytes, Op, Base.Source, true);
}

void AssemblyRun::move(const PtxInstruction &I) {
  Register Moved = read(I.Operands[1]);
  if (I.Parts[0] == "cvta" && I.has("to") && I.has("shared"))
    Moved.Held = W.toSharedWindow(Moved.Held);
  Registers[I.Operands[0]] = std::move(Moved);
}

void AssemblyRun::step(const PtxInstruction &I) {
  StringRef Name = I.Parts[0];
  bool IsShared = I.has("shared");
  if (Name == "bar" || Name == "barrier" || Name == "mbarrier") {
    if (I.has("sync") && I.Operands.size() == 1 && !I.has("warp"))
      W.barrier(S);
    else if (!I.has("warp"))
      W.possibleBarrier();
  } else if (Name == "exit" || Name == "trap") {
    W.Now.Uncertain |= I.IsPredicated;
    W.Now.Active = I.IsPredicated ? W.Now.Active : 0;
  } else if (I.Operands.size() < 2) {
    return;
  } else if (Name == "ld" && !I.has("param") && !I.has("const")) {
    access(I, I.Operands[1], I.bytes(), Operation::Load, IsShared);
  } else if (Name == "st") {
    access(I, I.Operands[0], I.bytes(), Operation::Store, IsShared);
  } else if (Name == "atom" || Name == "red") {
    access(I, I.Operands[Name == "atom"], I.bytes(), Operation::Atomic,
           IsShared);
  } else if (Name == "ldmatrix" || Name == "stmatrix") {
    unsigned Rows = MatrixRows * (I.has("x4") ? 4 : I.has("x2") ? 2 : 1);
    llvm::SaveAndRestore Lanes(W.Now.Active, W.Now.Active & firstLanes(Rows));
    bool Loads = Name == "ldmatrix";
    access(I, I.Operands[Loads], MaxAccessBytes,
           Loads ? Operation::Load : Operation::Store, true);
  } else if (Name == "cp" && I.has("async") && !I.has("bulk") &&
             I.Operands.size() > 2) {
    Value Bytes = read(I.Operands[2]).Held;
    if (!Bytes.isConstant())
      return;
    // A lane whose source size is 0 reads nothing, and stores zeros.
    Value Wanted = I.Operands.size() > 3 ? read(I.Operands[3]).Held : Bytes;
    W.choose(
        Wanted, nullptr, nullptr,
        [&] {
          access(I, I.Operands[1], Bytes.Bits, Operation::Load, false);
          return Value();
        },
        [] { return Value(); });
    // The store lands at some later wait, so barriers tell nothing about it.
    W.possibleBarrier();
    access(I, I.Operands[0], Bytes.Bits, Operation::Store, true);
  }
  bool ChangesType = Name == "cvt" && llvm::any_of(I.Parts, [](StringRef Part) {
                       return Part.contains('f');
                     });
  if (I.Operands.size() == 2 && !I.IsPredicated && !ChangesType &&
      (Name == "mov" || Name == "cvt" || Name == "cvta"))
    move(I);
  else if (!I.Operands.empty())
    Registers.erase(I.Operands[0]);
}

void AssemblyRun::run() {
  auto NameOf = [](unsigned Index) { return "%" + std::to_string(Index); };
  llvm::SmallVector<Value, 4> Outputs;
  for (const Expr *Output : S->outputs())
    Outputs.push_back(W.evaluate(Output));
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
