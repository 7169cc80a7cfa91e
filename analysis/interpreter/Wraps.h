// Sums and products that do not fit their 32 bits. The value carries the number
// of its wrap until it is masked, so that hashes come to nothing and only an
// address or size shows a fault.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_WRAPS_H
#define CUDAMEM_ANALYSIS_INTERPRETER_WRAPS_H

#include "analysis/facts/KernelFacts.h"
#include "analysis/interpreter/Arithmetic.h"
#include "analysis/syntax/Places.h"
#include "clang/AST/Expr.h"

namespace cudamem {

struct Wrap {
  const clang::Expr *Site;
  const clang::FunctionDecl *Function;
  LaneMask Lanes;
  /// What the first of those lanes should have got.
  int64_t Exact;
  bool IsSigned;
  /// It was worked out in 64 bits, and then cut.
  bool IsNarrowed = false;
  /// The code puts the result in 64 bits, which is too late.
  bool IsWidenedLate = false;
  bool IsMereConversion = false;
};

Overflow describe(const Wrap &Cause, Places &Where);

class Wraps {
public:
  /// Where an operation runs, and for whom.
  struct Context {
    const clang::Expr *Site;
    const clang::FunctionDecl *Function;
    LaneMask Active;
  };

  /// Other values than products may be cut on purpose. With this they are
  /// marked all the same, though `of` passes over them.
  bool CountsEveryConversion = false;

  /// Marks \p Result if it is not the exact result.
  void checkOperation(const Context &At, Operator Op, const Value &L,
                      const Value &R, ScalarType Type, Value &Result);
  /// Likewise, for a conversion of \p From.
  void checkConversion(const Context &At, const Value &From, ScalarType Target,
                       bool IsProduct, Value &Result);
  void markAsWidened(const Value &V) {
    if (V.WrapNumber)
      All[V.WrapNumber - 1].IsWidenedLate = true;
  }
  /// The wrap that \p V rests on in one of the \p Active lanes, or null.
  const Wrap *of(const Value &V, LaneMask Active) const;

private:
  /// \p ExactOf gives a lane's true result, or 0 for one that cannot wrap.
  void check(const Context &At, ScalarType Type, Value &Result, bool IsNarrowed,
             llvm::function_ref<int64_t(unsigned)> ExactOf);

  std::vector<Wrap> All;
  llvm::DenseMap<std::pair<const clang::Expr *, LaneMask>, uint16_t> Numbers;
};

} // namespace cudamem

#endif
