// Names for the host's unknown values. The same operation on the same symbols
// gives the same symbol, which is how two sizes are proved equal.

#ifndef CUDAMEM_ANALYSIS_HOST_SYMBOLS_H
#define CUDAMEM_ANALYSIS_HOST_SYMBOLS_H

#include "analysis/interpreter/Arithmetic.h"
#include "analysis/interpreter/Path.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace cudamem {

using OriginSet = uint16_t;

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
};

struct Symbol {
  struct Operand {
    SymbolId Id = 0;
    int64_t Bits = 0;
  };
  /// Absent for a leaf.
  std::optional<Operator> Op;
  Operand Left, Right;
  ScalarType Type;
  OriginSet Origins = 0;
  /// A branch compares it, so it may be bounded.
  bool IsTested = false;
  /// An unseen caller gives it to the entry point.
  bool IsParameter = false;
  /// The size of an allocation is made from it.
  bool IsSize = false;
  /// It counts GPUs, though the runtime did not give it.
  bool IsTakenAsTwo = false;
  /// The first variable or field that held it.
  const clang::NamedDecl *Name = nullptr;
  /// The array element from which it was first read, or 0.
  int64_t Element = 0;
  /// Where paths met, the largest constant that one of them gave it.
  int64_t Largest = 0;
};

using SymbolSet = llvm::SmallSetVector<SymbolId, 4>;

class Symbols {
public:
  Symbol &operator[](SymbolId Id) { return All[Id]; }

  SymbolId fresh(OriginSet Origins = 0);
  SymbolId combine(Operator Op, const Value &L, const Value &R,
                   ScalarType Type);
  /// The same for each read of bytes that nothing has written since.
  SymbolId unwritten(uint32_t Serial, uint32_t Generation, int64_t Offset,
                     unsigned Size);

  SymbolSet leaves(SymbolId Id) const;
  /// The value of \p Id if its only leaf is \p Leaf.
  int64_t evaluate(SymbolId Id, int64_t Leaf) const;

  /// Adds to \p On that \p Condition is \p Truth, and what follows from that.
  void learn(Path &On, const Value &Condition, bool Truth);
  /// \p V as \p On knows it.
  static Value refine(const Path &On, Value V);
  bool mentions(const Path &On, Origin Wanted) const;
  /// Whether \p Id depends on nothing but whether calls succeed.
  bool isStatus(SymbolId Id) const;

private:
  void learn(Path &On, SymbolId Condition, bool Truth, unsigned Depth);

  std::vector<Symbol> All{1};
  llvm::DenseMap<std::tuple<uint64_t, uint64_t, int64_t, int64_t>, SymbolId>
      Known;
};

} // namespace cudamem

#endif
