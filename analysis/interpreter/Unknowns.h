// What a run does not know, on the host or in a kernel. Each input has a
// symbol, a stand-in and the roles that the code gives it. The host also keeps
// formulas: the same operation on the same symbols gives the same symbol, which
// is how two sizes are proved equal.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_UNKNOWNS_H
#define CUDAMEM_ANALYSIS_INTERPRETER_UNKNOWNS_H

#include "analysis/interpreter/Arithmetic.h"
#include "analysis/interpreter/State.h"
#include "clang/AST/Type.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace cudamem {

/// Where the unknowns within a symbol come from, as bits.
enum Origin : OriginSet {
  FromDeviceCount = 1,
  FromDeviceQuery = 2,
  /// Paths or iterations met, or unseen code ran: the doubt may be ours alone.
  FromImprecision = 4,
  /// A loop was left before its stand-ins were done, so they fit nothing else.
  FromUnfinishedLoop = 8,
  FromThreadNumber = 16,
  /// The most shared memory that the device lets a block opt in to.
  FromBlockMaximum = 32,
  /// A pitch that the runtime chose, which is never 1.
  FromPitch = 64,
  FromMultiprocessorTotal = 128,
  /// What the runtime says that one kernel can be launched with.
  FromKernelQuery = 256,
  /// The status of a call, whose stand-in says that it succeeded.
  FromStatus = 512,
  /// A pointer in a variable that nothing has set.
  FromNothing = 1024,
};

/// What the code does with an input, which tells what values are plausible.
enum class Role : uint8_t {
  /// It bounds a loop, guard or grid, divides, or is a pitch, and so is large.
  Size,
  /// It multiplies an index. Unless it is also a size, it may well be 1.
  Factor,
  /// It changes how lanes lie relative to each other.
  SetsLanesApart,
  /// It masks an index, as the size of a group of threads does.
  Mask,
  /// Its stand-in may do as a size, but need not agree with the others.
  Unreliable,
  /// A kernel loads it.
  Loaded,
  /// An operation has shown it to be larger than its stand-in.
  LargerThanStandIn,
  /// An unseen caller gives it, and no allocation is sized by it.
  PassedOn,
  /// A branch compares it, so it may be bounded.
  Tested,
  /// The code puts it in 64 bits.
  Widened,
  /// The host works out that axis of the kernel's grid from it.
  SetsGridX,
  SetsGridY,
  SetsGridZ,
  /// The kernel compares or clamps an index that differs between lanes with it.
  Guard,
  /// It counts GPUs, though the runtime did not give it.
  CountsGpus,
  /// It says how often a loop gives the GPU work.
  CountsSteps,
};

/// The fewest that show what several GPUs do.
constexpr int64_t UsualGpus = 2;

inline Role settingGrid(unsigned Axis) {
  return Role(unsigned(Role::SetsGridX) + Axis);
}

struct Symbol {
  struct Operand {
    SymbolId Id = 0;
    int64_t Bits = 0;
  };
  /// Absent for a leaf.
  std::optional<Operator> Op;
  /// Those of a leaf are what it was made from in some other way.
  Operand Left, Right;
  ScalarType Type;
  OriginSet Origins = 0;
  /// The first variable or field that held it.
  const clang::NamedDecl *Name = nullptr;
  /// The array element from which it was first read, or 0.
  int64_t Element = 0;
  /// Where paths met, the largest constant that one of them gave it.
  int64_t Largest = 0;
  /// It is a leaf that equals one of its operands, as where paths met.
  bool IsChoice = false;
};

using SymbolSet = llvm::SmallSetVector<SymbolId, 4>;

/// The stand-in for a value of which only the type is known.
int64_t typicalValue(clang::QualType Type, ScalarType Scalar);

/// Symbols past the last bit share it.
inline StandInSet setOf(SymbolId Id) {
  return StandInSet(1) << std::min<SymbolId>(Id - 1, 63);
}

class Unknowns {
public:
  Symbol &operator[](SymbolId Id) { return All[Id]; }
  const Symbol &operator[](SymbolId Id) const { return All[Id]; }

  /// One more than the newest symbol.
  SymbolId size() const { return All.size(); }
  SymbolId fresh(OriginSet Origins = 0);
  /// A leaf that equals \p A or \p B, we do not know which.
  SymbolId choice(SymbolId A, SymbolId B, OriginSet Origins);
  /// A leaf that follows from \p A and \p B by no formula.
  SymbolId derived(SymbolId A, SymbolId B = 0);
  /// The same input each time that it is asked for with the same numbers.
  SymbolId input(uint64_t Source, int64_t Offset, unsigned Size = 0);
  SymbolId combine(Operator Op, const Value &L, const Value &R,
                   ScalarType Type);
  SymbolSet leaves(SymbolId Id) const;
  /// \p Id and all that it was made from, through leaves too.
  SymbolSet ancestors(SymbolId Id) const;
  /// Gives a symbol's value, or nothing to have it worked out.
  using Lookup = llvm::function_ref<std::optional<int64_t>(SymbolId)>;
  /// What to take for a leaf that has no value.
  enum class Guess : uint8_t {
    Nothing,
    /// For a choice, its first operand that has a value.
    Choices,
    /// Failing that, its stand-in.
    Anything,
  };
  Value evaluate(SymbolId Id, Lookup Given, Guess Takes = Guess::Nothing) const;
  /// The value of \p Id if its only leaf is \p Leaf.
  int64_t evaluate(SymbolId Id, int64_t Leaf) const;
  /// Whether \p Id depends on nothing but whether calls succeed.
  bool isStatus(SymbolId Id) const;

  bool has(Role Which, SymbolId Id) const;
  void set(Role Which, SymbolId Id, bool Holds = true);
  /// The same for many at once.
  StandInSet those(Role Which, StandInSet Set) const {
    return Set & Roles[size_t(Which)][0];
  }
  void mark(Role Which, StandInSet Set) { Roles[size_t(Which)][0] |= Set; }

  /// Adds to the path that \p Condition is \p Truth, and what follows from
  /// that.
  void learn(State &Now, const Value &Condition, bool Truth);
  /// \p V as the path knows it.
  static Value refine(const State &Now, Value V);
  static bool mentions(const State &Now, Origin Wanted) {
    return Now.facts() && (Now.facts()->Mentions & Wanted);
  }

private:
  void learn(State &Now, SymbolId Condition, bool Truth, unsigned Depth);
  Value evaluate(SymbolId Id, Lookup Given, Guess Takes, size_t &Left) const;

  std::vector<Symbol> All{1};
  llvm::DenseMap<std::tuple<uint64_t, uint64_t, int64_t, int64_t>, SymbolId>
      Known;
  /// For each role, a bit for each symbol. The first word is a `StandInSet`.
  std::vector<llvm::SmallVector<uint64_t, 1>> Roles{
      size_t(Role::CountsSteps) + 1, {0}};
};

} // namespace cudamem

#endif
