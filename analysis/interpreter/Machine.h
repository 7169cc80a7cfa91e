// All that a library model may do on either side. Models get this, and never
// the interpreter, so that none can reach into paths, frames or facts.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_MACHINE_H
#define CUDAMEM_ANALYSIS_INTERPRETER_MACHINE_H

#include "analysis/interpreter/Interpreter.h"

namespace cudamem {

class Machine {
public:
  Machine(clang::ASTContext &AST, Layout &Types, State &Now,
          Interpreter &Runner, ValueModel &Values, MemoryModel &Store)
      : AST(AST), Types(Types), Now(Now), Runner(Runner), Values(Values),
        Store(Store) {}

  clang::ASTContext &AST;
  Layout &Types;

  clang::ASTContext &runningAST() const { return Runner.runningAST(); }
  LaneMask activeLanes() const { return Now.active(); }
  /// What is true of the object on every path, or null.
  const Object *objectAt(const Value &Address) { return Now.objectAt(Address); }

  // As in `ValueModel`.
  Value apply(Operator Op, const Value &L, const Value &R, ScalarType Type) {
    return Values.apply(Op, L, R, Type);
  }
  Value advance(const Value &Pointer, int64_t Bytes) {
    return Values.advance(Pointer, Bytes);
  }
  Value advance(const Value &Pointer, const Value &Index,
                int64_t ElementBytes) {
    return Values.advance(Pointer, Index, ElementBytes);
  }
  Value truthOf(const Value &V, ScalarType Type) {
    return Values.truthOf(V, Type);
  }
  Value cast(const Value &V, clang::QualType From, clang::QualType To) {
    return Values.cast(V, From, To);
  }
  Value unknown(clang::QualType Type, const clang::Expr *Site) {
    return Values.unknown(Type, Site);
  }
  void derive(Value &Result, const Value &From) { Values.derive(Result, From); }

  // As in `MemoryModel`.
  Value load(const Value &Address, clang::QualType Type,
             const clang::Expr *Site) {
    return Store.load(Address, Type, Site);
  }
  void store(const Value &Address, clang::QualType Type, Value New,
             const clang::Expr *Site) {
    Store.store(Address, Type, std::move(New), Site);
  }
  void copy(const Value &To, const Value &From, clang::QualType Type,
            const clang::Expr *ToSite, const clang::Expr *FromSite) {
    Store.copy(To, From, Type, ToSite, FromSite);
  }
  void forget(const Value &Address, int64_t Bytes) {
    Store.forget(Address, Bytes);
  }

  // As in `Interpreter`.
  Value evaluate(const clang::Expr *E) { return Runner.evaluate(E); }
  Value newLocal(clang::QualType Type) { return Runner.newLocal(Type); }
  void zero(const Value &Address, clang::QualType Type) {
    Runner.zero(Address, Type);
  }
  void destroy(const Value &Address, clang::QualType Type,
               const clang::Expr *Site) {
    Runner.destroy(Address, Type, Site);
  }
  Value invoke(Call &C) { return Runner.invoke(C); }
  Value callUnseen(Call &C) { return Runner.callUnseen(C); }
  Value unknownResult(const Call &C) { return Runner.unknownResult(C); }
  Value functionPointer(const clang::NamedDecl *Function) {
    return Runner.functionPointer(Function);
  }
  const clang::FunctionDecl *functionAt(const Value &Pointer) {
    return cudamem::functionAt(Now, Pointer);
  }
  /// Runs \p Body for the lanes, or on the path, where \p Condition is \p
  /// Truth.
  void when(const Value &Condition, bool Truth,
            llvm::function_ref<void()> Body) {
    auto Run = [&](bool Side) {
      if (Side == Truth)
        Body();
      return Value();
    };
    Runner.choose(
        Condition, nullptr, nullptr, [&] { return Run(true); },
        [&] { return Run(false); });
  }

protected:
  State &Now;
  Interpreter &Runner;

private:
  ValueModel &Values;
  MemoryModel &Store;
};

} // namespace cudamem

#endif
