// Partial execution of C++ over the AST. This class knows the language; its two
// subclasses, the host thread and the warp, say what memory, loops and unknown
// code mean on their side.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_INTERPRETER_H
#define CUDAMEM_ANALYSIS_INTERPRETER_INTERPRETER_H

#include "analysis/interpreter/Arithmetic.h"
#include "analysis/interpreter/Declarations.h"
#include "analysis/interpreter/Layout.h"
#include "analysis/interpreter/Path.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <map>

namespace cudamem {

struct Call {
  const clang::Expr *Site = nullptr;
  /// Null when the call goes through a pointer that we do not know.
  const clang::FunctionDecl *Callee = nullptr;
  std::optional<Value> This;
  const clang::Expr *ThisSource = nullptr;
  /// The address, for an argument that is a reference or an aggregate.
  llvm::SmallVector<Value, 4> Arguments;
  llvm::ArrayRef<const clang::Expr *> Sources;
  /// Where a result that is an aggregate goes.
  Value Destination;
};

struct Frame {
  const clang::FunctionDecl *Function = nullptr;
  const clang::Expr *CallSite = nullptr;
  Frame *Caller = nullptr;
  unsigned Depth = 0;
  /// Tells one invocation from another.
  uint64_t Serial = 0;
  /// The address of each variable in scope.
  llvm::SmallDenseMap<const clang::ValueDecl *, Value, 8> Variables{0};
  Value This, Result;
  Join Return;
  Join *Break = nullptr, *Continue = nullptr;
  std::map<const clang::LabelDecl *, Join> Labels;
  llvm::SmallPtrSet<const clang::LabelDecl *, 2> PassedLabels;
};

/// Any of C++'s four loops. Parts that it lacks are null.
struct Loop {
  const clang::Stmt *Statement, *Declaration;
  const clang::Expr *Condition, *Increment;
  const clang::Stmt *Element, *Body;
};

struct LoopTest {
  Value Holds;
  /// For an ordering, how far the operands are from ending the loop. Positive
  /// while it holds.
  std::optional<Value> Gap;
};

class Interpreter {
public:
  Interpreter(clang::ASTContext &AST, Layout &Types, Declarations &Decls)
      : AST(AST), Types(Types), Decls(Decls) {}
  virtual ~Interpreter() = default;

  clang::ASTContext &AST;
  Layout &Types;
  Declarations &Decls;
  ObjectTable Objects;
  Path Now;
  Frame *Top = nullptr;

  /// Ends the lifetime of what was created during its own.
  class Scope {
  public:
    explicit Scope(Interpreter &I)
        : I(I), StackSize(I.Objects.stackSize()), Cleanups(I.Cleanups.size()) {}
    ~Scope();

  private:
    Interpreter &I;
    size_t StackSize, Cleanups;
  };

  uint64_t steps() const { return Steps; }
  /// Whether the budget ran out, which ends every path.
  bool isSpent() const { return Spent; }
  /// Whether a call was not followed because too many were open.
  bool metTooDeepCall() const { return MetTooDeepCall; }

  // Expressions.cpp, Casts.cpp and Operators.cpp.
  /// The value of a scalar, or the address of a glvalue or an aggregate.
  Value evaluate(const clang::Expr *E);
  Value apply(Operator Op, const Value &L, const Value &R, ScalarType Type);
  Value advance(const Value &Pointer, int64_t Bytes);
  Value advance(const Value &Pointer, const Value &Index, int64_t ElementBytes);
  Value truthOf(const Value &V, ScalarType Type);
  Value cast(const Value &V, clang::QualType From, clang::QualType To);

  // Initialisers.cpp.
  void initialise(const Value &Address, const clang::Expr *Init);
  void initialise(const Value &Address, clang::QualType Type,
                  const clang::APValue &Constant);
  void zero(const Value &Address, clang::QualType Type);
  Value temporary(const clang::Expr *Init, bool IsExtended);
  Value newLocal(clang::QualType Type, const clang::NamedDecl *Name = nullptr);

  // Calls.cpp and Lifetimes.cpp.
  Value invoke(Call &C);
  bool canRun(const clang::FunctionDecl *Definition);
  Value runBody(const clang::FunctionDecl *Definition, Call &C);
  Value functionPointer(const clang::NamedDecl *Function);
  const clang::FunctionDecl *functionAt(const Value &Pointer);
  void destroy(const Value &Address, clang::QualType Type,
               const clang::Expr *Site);

  // Branches.cpp.
  /// Runs each side that some lane may take, and joins their results.
  virtual Value choose(const Value &Condition, const clang::Stmt *Then,
                       const clang::Stmt *Else,
                       llvm::function_ref<Value()> RunThen,
                       llvm::function_ref<Value()> RunElse);

  // Cells.cpp.
  const Contents &read(ObjectId Id) { return readIn(Now.Held, Id); }
  Contents &write(ObjectId Id);
  /// The object that the first active lane points into, or null.
  Object *objectAt(const Value &Address) {
    return Objects.find(objectOf(Address.first(Now.Active)));
  }

  /// \p Site is the lvalue, or null for what is no access in the source.
  virtual Value load(const Value &Address, clang::QualType Type,
                     const clang::Expr *Site) = 0;
  virtual void store(const Value &Address, clang::QualType Type, Value New,
                     const clang::Expr *Site) = 0;
  virtual void copy(const Value &To, const Value &From, clang::QualType Type,
                    const clang::Expr *ToSite, const clang::Expr *FromSite) = 0;
  /// Makes the bytes unknown.
  virtual void forget(const Value &Address, int64_t Bytes) = 0;
  virtual Value unknown(clang::QualType Type, const clang::Expr *Site) = 0;
  /// What a call to code that we cannot see may do.
  virtual Value callUnseen(Call &C) = 0;
  /// \p Result was worked out from \p From by other means than an operator.
  virtual void derive(Value &Result, const Value &From) {
    Result.dependOn(From);
  }
  /// An unknown result of the right kind for \p C.
  Value unknownResult(const Call &C);

protected:
  virtual Value addressOfGlobal(const clang::VarDecl *Variable) = 0;
  virtual void declareStatic(const clang::VarDecl *) {}
  virtual void declared(const clang::VarDecl *, const Value & /*Address*/) {}
  /// Runs the call by other means than its body, if it has such.
  virtual std::optional<Value> intercept(Call &C) = 0;
  virtual void launch(const clang::CUDAKernelCallExpr *E) = 0;
  virtual Value allocate(const clang::CXXNewExpr *E, const Value &Bytes) = 0;
  virtual void release(const clang::CXXDeleteExpr *, const Value &) {}
  virtual void runAssembly(const clang::GCCAsmStmt *S) = 0;
  virtual void runLoop(const Loop &L) = 0;
  /// Runs a statement that the language core does not know.
  virtual void runOther(const clang::Stmt *S);
  /// A function that calls itself is not followed any deeper.
  virtual void cutRecursion(const clang::FunctionDecl *) {}
  /// Control flow went where we cannot follow.
  virtual void loseTrack() {}
  virtual void subscripted(const clang::ArraySubscriptExpr *, const Value &,
                           const Value &) {}
  /// Passes the operands' doubt on to \p Result.
  virtual void track(Operator Op, const Value &L, const Value &R,
                     ScalarType Type, Value &Result) = 0;
  virtual void converted(Value &, ScalarType, ScalarType) {}
  /// \p Then and \p Else identify the sides, and may be null.
  virtual Split split(const Value &Condition, const clang::Stmt *Then,
                      const clang::Stmt *Else) = 0;
  /// Tells the current path which side of a fork it is.
  virtual void assume(const Value &Condition, bool Truth, bool IsLikely) = 0;
  /// What a lane holds that may come by either path. \p Likely is no less
  /// likely than \p Other.
  virtual Value either(const Value &Likely, const Value &Other,
                       bool EquallyLikely) = 0;
  /// What is \p Usual, but \p OnFailure if a call has failed.
  virtual Value unlessFailed(const Value &Usual, const Value & /*OnFailure*/) {
    return Usual;
  }
  /// Called for a value that memory no longer tracks.
  virtual void dropped(const Value &) {}

  // Statements.cpp.
  void execute(const clang::Stmt *S);
  void executeScoped(const clang::Stmt *S);
  LoopTest testLoop(const Loop &L);
  void runIteration(const Loop &L, Join &Exit);

  // Branches.cpp.
  Join newJoin();
  void leaveTo(Join &J);
  void arriveAt(Join &J);
  /// Sends the lanes for which \p Condition is \p Truth to \p J.
  void leaveIf(const Value &Condition, bool Truth, Split Sides, Join &J);
  void mergeInto(Path &Into, Path From);
  /// The program ends, or an exception leaves what we follow.
  void endPath();

  // Cells.cpp.
  const Contents &readIn(const Memory &Held, ObjectId Id);
  /// Null when the bytes are not tracked as one value of this kind.
  std::optional<Value> readCell(int64_t Address, ScalarType Type);
  void writeCell(int64_t Address, int64_t Size, Value New, LaneMask Lanes);
  void eraseCells(ObjectId Id, int64_t Offset, int64_t Size);
  void copyCells(int64_t To, int64_t From, int64_t Size, LaneMask Lanes);
  void mergeContents(Path &Into, const Path &From, ObjectId Id);
  void mergeFailure(Path &Into, const Path &Failing, ObjectId Id);
  uint32_t newGeneration() { return ++Generations; }

  /// The lanes that exist.
  LaneMask Present = 1;
  uint64_t Steps = 0, Budget = 0, Forks = 0, Jumps = 0;
  /// The lowest serial of a join that was jumped to; 0 when a path just ended.
  uint64_t FurthestJump = 0, Joins = 0;
  /// Forks whose sides are being run.
  unsigned OpenForks = 0;
  bool Spent = false, MetTooDeepCall = false;
  /// Where a `throw` goes, or null when it ends the program.
  Join *Handler = nullptr;

private:
  struct Cleanup {
    Value Address;
    clang::QualType Type;
    const clang::Expr *Site;
    bool IsTemporary;
    /// From the `cleanup` attribute, in place of the destructor.
    const clang::FunctionDecl *Function = nullptr;
  };

  Value evaluateReference(const clang::DeclRefExpr *E);
  Value evaluateMember(const clang::MemberExpr *E);
  Value evaluateSubscript(const clang::ArraySubscriptExpr *E);
  Value evaluateRare(const clang::Expr *E);
  Value evaluateOpaquely(const clang::Expr *E);
  Value evaluateConditional(const clang::AbstractConditionalOperator *E,
                            llvm::function_ref<Value(const clang::Expr *)> Run);
  Value evaluateLoad(const clang::Expr *Source);
  Value evaluateCast(const clang::CastExpr *E);
  Value evaluateUnary(const clang::UnaryOperator *E);
  Value evaluateBinary(const clang::BinaryOperator *E);
  Value evaluateLogical(const clang::BinaryOperator *E);
  Value evaluateCompound(const clang::CompoundAssignOperator *E);
  Value evaluateIncrement(const clang::UnaryOperator *E);
  Value operate(clang::BinaryOperatorKind Opcode, const Value &L,
                clang::QualType LType, const Value &R, clang::QualType RType);
  Value loadFrom(const clang::Expr *Source, const Value &Address);
  void storeTo(const clang::Expr *Target, const Value &Address, Value New);
  Value fieldAddress(const Value &Base, const clang::FieldDecl *Field);
  std::optional<Value> constantOf(const clang::VarDecl *Variable);
  std::optional<Value> scalarOf(const clang::APValue &Constant);
  void initialiseField(const Value &Base, const clang::FieldDecl *Field,
                       const clang::Expr *Init);
  void initialiseList(const Value &Address, clang::QualType Type,
                      llvm::ArrayRef<clang::Expr *> Inits,
                      const clang::Expr *Filler,
                      const clang::FieldDecl *UnionField);
  void
  initialiseElements(const Value &Address, clang::QualType Element,
                     uint64_t First, uint64_t Count,
                     llvm::function_ref<void(const Value &, uint64_t)> Run);
  Value abstractObject(const void *Key, const clang::NamedDecl *Named);
  Value evaluateCall(const clang::CallExpr *E, const Value &Destination);
  void resolveCallee(const clang::CallExpr *E, Call &C);
  void bindParameters(const clang::FunctionDecl *Definition, Call &C);
  void bindCaptures(const clang::CXXMethodDecl *CallOperator);
  void construct(const Value &Address, const clang::CXXConstructExpr *E);
  void runInitialisers(const clang::CXXConstructorDecl *Constructor);
  void constructParts(const Value &Address, const clang::CXXRecordDecl *Class,
                      const clang::Expr *Site);
  void setDynamicType(const Value &Address, const clang::CXXRecordDecl *Class);
  void destroyParts(const Value &Address, const clang::CXXRecordDecl *Record,
                    const clang::Expr *Site);
  bool runImplicitMember(const Call &C);
  const clang::CXXMethodDecl *overriderOf(const clang::CXXMethodDecl *Method,
                                          const Value &This);
  Value evaluateNew(const clang::CXXNewExpr *E);
  void evaluateDelete(const clang::CXXDeleteExpr *E);
  void addCleanup(const Value &Address, clang::QualType Type,
                  const clang::Expr *Site, bool IsTemporary);
  void runCleanups(size_t Keep);
  void endFullExpression(size_t FirstCleanup);
  void declare(const clang::VarDecl *Variable);
  void executeBlock(const clang::CompoundStmt *S);
  void executeIf(const clang::IfStmt *S);
  void executeSwitch(const clang::SwitchStmt *S);
  void executeReturn(const clang::ReturnStmt *S);
  void executeTry(const clang::CXXTryStmt *S);
  void executeGoto(const clang::GotoStmt *S);

  std::vector<Cleanup> Cleanups;
  llvm::DenseMap<const void *, ObjectId> AbstractObjects;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Value> BoundValues;
  /// The object whose default member initialisers are running.
  std::optional<Value> UnderConstruction;
  uint64_t ElementIndex = 0, Invocations = 0;
  uint32_t Generations = 0;
};

} // namespace cudamem

#endif
