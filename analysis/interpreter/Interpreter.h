// Partial execution of C++ over the AST. This class knows the language. Its
// models say what values and memory mean on one side, and its two subclasses,
// the host thread and the warp, say the same of loops and of code that is not
// run.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_INTERPRETER_H
#define CUDAMEM_ANALYSIS_INTERPRETER_INTERPRETER_H

#include "analysis/interpreter/Declarations.h"
#include "analysis/interpreter/Models.h"
#include "analysis/interpreter/Observers.h"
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

/// Null unless all active lanes point to one function.
const clang::FunctionDecl *functionAt(State &Now, const Value &Pointer);

class Interpreter {
public:
  Interpreter(clang::ASTContext &AST, Layout &Types, Declarations &Decls,
              State &Now, ValueModel &Values, MemoryModel &Store)
      : AST(AST), Types(Types), Decls(Decls), Now(Now), Values(Values),
        Store(Store) {}
  virtual ~Interpreter() = default;

  /// Ends the lifetime of what was created during its own.
  class Scope {
  public:
    explicit Scope(Interpreter &I)
        : I(I), StackSize(I.Now.stackSize()), Cleanups(I.Cleanups.size()) {}
    ~Scope();

  private:
    Interpreter &I;
    size_t StackSize, Cleanups;
  };

  /// The function that is running.
  const Frame *frame() const { return Top; }
  /// The AST that holds it.
  clang::ASTContext &runningAST() const {
    return Top ? Top->Function->getASTContext() : AST;
  }
  /// Whether a branch is being run whose other side the same lanes run too.
  bool isInFork() const { return OpenForks; }
  /// Whether a `throw` would be caught by code that we follow.
  bool isInTry() const { return Handler; }
  /// Whether a call was not followed because too many were open.
  bool metTooDeepCall() const { return MetTooDeepCall; }

  // Expressions.cpp, Casts.cpp and Operators.cpp.

  /// The value of a scalar, or the address of a glvalue or an aggregate.
  Value evaluate(const clang::Expr *E);

  // Initialisers.cpp.

  void initialise(const Value &Address, const clang::Expr *Init);
  void initialise(const Value &Address, clang::QualType Type,
                  const clang::APValue &Constant);
  void zero(const Value &Address, clang::QualType Type);
  Value temporary(const clang::Expr *Init, bool IsExtended);
  Value newLocal(clang::QualType Type, const clang::NamedDecl *Name = nullptr);

  // Calls.cpp and Lifetimes.cpp.

  Value invoke(Call &C);
  /// What a call to code that we cannot see may do.
  virtual Value callUnseen(Call &C) = 0;
  /// An unknown result of the right kind for \p C.
  Value unknownResult(const Call &C);
  Value functionPointer(const clang::NamedDecl *Function);
  void destroy(const Value &Address, clang::QualType Type,
               const clang::Expr *Site);

  // Branches.cpp.

  /// Runs each side that some lane may take, and joins their results.
  virtual Value choose(const Value &Condition, const clang::Stmt *Then,
                       const clang::Stmt *Else,
                       llvm::function_ref<Value()> RunThen,
                       llvm::function_ref<Value()> RunElse);

  // The parts from which each side makes its way of running a loop.

  LoopTest testLoop(const Loop &L);
  /// Returns whether some path left the loop other than by its condition.
  bool runIteration(const Loop &L, Join &Exit);
  Join newJoin();
  /// Sends the lanes for which \p Condition is \p Truth to \p J.
  void leaveIf(const Value &Condition, bool Truth, Split Sides, Join &J);
  void arriveAt(Join &J);
  /// Control flow went where we cannot follow.
  virtual void loseTrack() = 0;

protected:
  virtual Value addressOfGlobal(const clang::VarDecl *Variable) = 0;
  /// No text is an index or a buffer, so by default one object serves for all.
  virtual Value addressOfText(const clang::StringLiteral *) {
    return functionPointer(nullptr);
  }
  virtual void declareStatic(const clang::VarDecl *) {}
  virtual void declared(const clang::VarDecl *, const Value & /*Address*/) {}
  virtual void subscripted(const clang::ArraySubscriptExpr *,
                           const Value & /*Base*/, const Value & /*Index*/) {}
  /// The definition in another unit of what this one only declares, or null.
  virtual const clang::FunctionDecl *
  link(const clang::FunctionDecl *Declared) = 0;
  /// The same for every declaration of one function or class.
  virtual const clang::NamedDecl *identityOf(const clang::NamedDecl *D) = 0;
  /// Runs the call by other means than its body, if it has such.
  virtual std::optional<Value> intercept(Call &C) = 0;
  /// Hears of each call but those that `intercept` or `callUnseen` take.
  virtual void called(const Call &C, CallKind How) = 0;
  virtual void launch(const clang::CUDAKernelCallExpr *E) = 0;
  virtual Value allocate(const clang::CXXNewExpr *E, const Value &Bytes) = 0;
  virtual void release(const clang::CXXDeleteExpr *, const Value &) {}
  virtual void runAssembly(const clang::GCCAsmStmt *S) = 0;
  virtual void runLoop(const Loop &L) = 0;
  /// Runs a statement that the language core does not know.
  virtual void runOther(const clang::Stmt *S);

  void execute(const clang::Stmt *S);
  void executeScoped(const clang::Stmt *S);
  bool canRun(const Call &C, const clang::FunctionDecl *Definition);
  Value runBody(const clang::FunctionDecl *Definition, Call &C);
  /// Runs \p Body as code outside any function, such as that before `main`.
  void runOutside(const clang::FunctionDecl *Entry,
                  llvm::function_ref<void()> Body);

  clang::ASTContext &AST;
  Layout &Types;
  Declarations &Decls;
  State &Now;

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
  Value evaluateIntegralCast(const clang::CastExpr *E);
  Value evaluateUnary(const clang::UnaryOperator *E);
  Value evaluateBinary(const clang::BinaryOperator *E);
  Value evaluateLogical(const clang::BinaryOperator *E);
  Value evaluateCompound(const clang::CompoundAssignOperator *E);
  Value evaluateIncrement(const clang::UnaryOperator *E);
  Value operate(clang::BinaryOperatorKind Opcode, const Value &L,
                clang::QualType LType, const Value &R, clang::QualType RType);
  /// Tells the model if \p E, which gave \p V, widens an integer.
  void noteWidening(const clang::Expr *E, const Value &V);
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

  void leaveTo(Join &J);
  /// The program ends, or an exception leaves what we follow.
  void endPath();

  ValueModel &Values;
  MemoryModel &Store;
  Frame *Top = nullptr;
  /// Where a `throw` goes, or null when it ends the program.
  Join *Handler = nullptr;
  uint64_t Forks = 0, Jumps = 0, Joins = 0;
  /// The lowest serial of a join that was jumped to; 0 when a path just ended.
  uint64_t FurthestJump = 0;
  /// Forks whose sides are being run.
  unsigned OpenForks = 0;
  bool MetTooDeepCall = false;
  std::vector<Cleanup> Cleanups;
  llvm::DenseMap<const void *, ObjectId> AbstractObjects;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Value> BoundValues;
  /// The object whose default member initialisers are running.
  std::optional<Value> UnderConstruction;
  uint64_t ElementIndex = 0, Invocations = 0;
};

} // namespace cudamem

#endif
