// What values and memory mean on one side, the host's or the device's. The
// interpreter knows only the language, and asks these.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_MODELS_H
#define CUDAMEM_ANALYSIS_INTERPRETER_MODELS_H

#include "analysis/interpreter/Arithmetic.h"
#include "analysis/interpreter/Layout.h"
#include "analysis/interpreter/State.h"
#include "analysis/interpreter/Wraps.h"
#include "clang/AST/Expr.h"

namespace cudamem {

class ValueModel : public Lattice {
public:
  ValueModel(State &Now, Layout &Types) : Now(Now), Types(Types) {
    Now.setLattice(*this);
  }

  Value apply(Operator Op, const Value &L, const Value &R, ScalarType Type);
  Value advance(const Value &Pointer, int64_t Bytes);
  Value advance(const Value &Pointer, const Value &Index, int64_t ElementBytes);
  Value truthOf(const Value &V, ScalarType Type);
  Value cast(const Value &V, clang::QualType From, clang::QualType To);

  /// A value that may be any of its type. \p Site may be null.
  virtual Value unknown(clang::QualType Type, const clang::Expr *Site) = 0;
  /// \p Result was worked out from \p From by other means than an operator.
  virtual void derive(Value &Result, const Value &From) {
    Result.dependOn(From);
  }
  /// The code puts a narrower integer in 64 bits, by a cast or in a variable.
  /// It \p IsProduct if its expression multiplies.
  virtual void widened(const Value &, bool /*IsProduct*/) {}
  /// Gives each active lane at least one side. \p Then and \p Else identify the
  /// sides, and may be null.
  virtual Split split(const Value &Condition, const clang::Stmt *Then,
                      const clang::Stmt *Else) = 0;
  /// Tells the current path which side of a fork it is.
  virtual void assume(const Value &Condition, bool Truth, bool IsLikely) = 0;

  Wraps Wrapped;

protected:
  /// Passes the operands' doubt on to \p Result. Called only if they have some.
  virtual void track(Operator Op, const Value &L, const Value &R,
                     ScalarType Type, Value &Result) = 0;
  virtual void converted(Value &, ScalarType /*From*/, ScalarType /*To*/) {}

  State &Now;
  Layout &Types;
};

/// Each call acts for the active lanes. A site is the lvalue, or null for what
/// is no access in the source.
class MemoryModel {
public:
  virtual ~MemoryModel() = default;

  virtual Value load(const Value &Address, clang::QualType Type,
                     const clang::Expr *Site) = 0;
  virtual void store(const Value &Address, clang::QualType Type, Value New,
                     const clang::Expr *Site) = 0;
  virtual void copy(const Value &To, const Value &From, clang::QualType Type,
                    const clang::Expr *ToSite, const clang::Expr *FromSite) = 0;
  /// Makes the bytes unknown.
  virtual void forget(const Value &Address, int64_t Bytes) = 0;
};

} // namespace cudamem

#endif
