// The interpreter for host code. Its verdicts need proof, so whatever it cannot
// follow is taken to read and write all that it could reach.

#ifndef CUDAMEM_ANALYSIS_HOST_HOSTTHREAD_H
#define CUDAMEM_ANALYSIS_HOST_HOSTTHREAD_H

#include "analysis/host/History.h"
#include "analysis/host/Symbols.h"
#include "analysis/host/Threads.h"
#include "analysis/interpreter/Interpreter.h"
#include "analysis/sites/Program.h"

namespace cudamem {

class HostThread;
class Runtime;
/// Returns nothing when it does not apply to this call after all.
using HostModel = std::function<std::optional<Value>(HostThread &, Call &)>;

/// What stands in for library code on the host.
class HostLibrary {
public:
  virtual ~HostLibrary() = default;
  /// Null when \p Function has no model.
  virtual const HostModel *find(const clang::FunctionDecl *Function) = 0;
};

/// Who does a write, which tells what memory it can reach.
enum class Side { Host, Device, Either };

/// What runs from different entry points learn about the same functions.
struct HostCoverage {
  llvm::DenseSet<const clang::FunctionDecl *> Reached, Expensive, Recursive;
  /// Calls that were taken to do whatever their signatures allow.
  llvm::DenseSet<const clang::Expr *> Unmodelled;
};

class HostThread final : public Interpreter {
public:
  HostThread(Program &Source, HostLibrary &Library, HostCoverage &Coverage,
             Runtime &Cuda);

  /// Runs \p Entry with unknown arguments.
  void run(const clang::FunctionDecl *Entry);

  Program &Source;
  Runtime &Cuda;
  Symbols Names;
  History Past;
  /// The `__device__`, `__constant__` and `__managed__` variables met so far.
  std::vector<ObjectId> DeviceVariables;
  /// The run began at `main` and has met no code that it cannot see.
  bool SeesEverything = false;
  /// Some path was lost, so nothing is proved by not having seen it.
  bool HasGaps = false;
  /// The run grew so long that it stopped following calls.
  bool WasCutShort = false;
  /// A loop over the GPUs has been followed as on a machine with two.
  bool AssumesTwoDevices = false;

  // HostThread.cpp.
  Value symbolic(int64_t StandIn, OriginSet Origins = 0);
  Value externalPointer();
  /// An object for our own records, which forks and merges like any variable.
  ObjectId newZeroedRecord();
  /// The status of a call, which the run takes to have worked.
  Value success() { return symbolic(0, FromStatus); }
  /// Code ran that may have used the CUDA runtime in any way.
  void loseSight();
  Value unknown(clang::QualType Type, const clang::Expr *Site) override;
  void derive(Value &Result, const Value &From) override;
  /// Calls a function pointer, or an object of \p Type with a call operator.
  std::optional<Value> callObject(const Value &Callable, clang::QualType Type,
                                  Call Outer);
  /// Makes a call whose arguments a library took by reference to pass on.
  std::optional<Value> forward(Call C);
  /// Runs \p Body as another thread would, which is handed \p Given.
  void runAsThread(llvm::ArrayRef<Value> Given,
                   llvm::function_ref<void()> Body);
  Threads Others;
  /// Whether another thread or the GPU may use the object at any time.
  bool isContended(ObjectId Id);
  /// A library or graph keeps the object's address, to use when it likes.
  void retain(ObjectId Id);

  // HostMemory.cpp.
  Value load(const Value &Address, clang::QualType Type,
             const clang::Expr *Site) override;
  void store(const Value &Address, clang::QualType Type, Value New,
             const clang::Expr *Site) override;
  void copy(const Value &To, const Value &From, clang::QualType Type,
            const clang::Expr *ToSite, const clang::Expr *FromSite) override;
  void forget(const Value &Address, int64_t Bytes) override;
  /// Moves the values, and leaves the history to the caller.
  void copyValues(const Value &To, const Value &From, const Value &Bytes,
                  Side By);
  /// Sets every byte or element to one value.
  void fill(const Value &Address, const Value &Bytes, const clang::Expr *Site,
            Side By, bool IsZero);
  /// The object, when \p Address can be in no other and we track its bytes.
  ObjectId soleObject(const Value &Address);

  // Reach.cpp.
  using ObjectSet = llvm::SmallSetVector<ObjectId, 8>;
  /// Adds the objects that \p Pointer may point into.
  void addTargets(const Value &Pointer, ObjectSet &Out);
  /// Adds all that the objects lead to.
  void closeOver(ObjectSet &Set);
  /// The memory of an unseen caller that copies have gone to.
  ObjectSet ForeignTargets;
  void markRead(ObjectId Id);
  void markWritten(ObjectId Id, Side By);
  ObjectSet escapedObjects();
  void readEscaped();
  void writeEscaped(Side By);
  void dropped(const Value &V) override;

  // UnseenHostCalls.cpp.
  Value callUnseen(Call &C) override;
  /// The effects of code that may do anything with what it can reach.
  void callOwnCode(Call &C);

private:
  friend class HostLoop;
  friend class Widener;

  Value addressOfGlobal(const clang::VarDecl *Variable) override;
  void declareStatic(const clang::VarDecl *Variable) override;
  std::optional<Value> intercept(Call &C) override;
  void launch(const clang::CUDAKernelCallExpr *E) override;
  Value allocate(const clang::CXXNewExpr *E, const Value &Bytes) override;
  void release(const clang::CXXDeleteExpr *E, const Value &Address) override;
  void runAssembly(const clang::GCCAsmStmt *S) override;
  void runLoop(const Loop &L) override;
  void runOther(const clang::Stmt *S) override;
  void cutRecursion(const clang::FunctionDecl *Function) override {
    Coverage.Recursive.insert(Function);
  }
  void loseTrack() override { HasGaps = true; }
  void track(Operator Op, const Value &L, const Value &R, ScalarType Type,
             Value &Result) override;
  void converted(Value &Result, ScalarType Source, ScalarType Target) override;
  Split split(const Value &Condition, const clang::Stmt *Then,
              const clang::Stmt *Else) override;
  void assume(const Value &Condition, bool Truth, bool IsLikely) override;
  Value either(const Value &Likely, const Value &Other,
               bool EquallyLikely) override;

  Value unlessFailed(const Value &Usual, const Value &OnFailure) override;

  bool isTooCostly(const clang::FunctionDecl *Definition);
  bool isDeviceCount(const Value &V);
  Value foreignPointer(const clang::NamedDecl *Name);
  Value parameterValue(const clang::ParmVarDecl *Parameter);
  Value unwrittenValue(ObjectId Id, int64_t Offset, clang::QualType Type,
                       const clang::Expr *Site);
  Value loadUntracked(const Value &Address, clang::QualType Type,
                      const clang::Expr *Site);
  /// Threads that we do not see may have used all that has escaped.
  void meetOtherThreads();
  void recordWrite(ObjectId Id, const Extent &Range);
  void noteUse(ObjectId Id, bool IsWrite);
  void eraseAll(ObjectId Id);
  /// Keeps integers as stand-ins, as they probably did not change.
  void blur(ObjectId Id);

  void passToLibrary(const Value &Argument, clang::QualType Type,
                     bool IsReference, bool ReadsOnly, const Call &C);

  HostLibrary &Library;
  HostCoverage &Coverage;
  bool StartsAtMain = false;
  /// Unseen code may have changed globals before we first looked at them.
  bool GlobalsAreStale = false;
  /// A library has a function of ours, as for a signal, to call at any time.
  bool HasLentCode = false;
  ObjectId External = 0;
  /// With the thread, for a variable of which each has its own.
  using Instance = std::pair<const clang::VarDecl *, uint32_t>;
  Instance instanceOf(const clang::VarDecl *Variable) const {
    return {Variable, Variable->getTLSKind() ? Others.running() : 0};
  }
  llvm::DenseMap<Instance, ObjectId> Globals;
  /// Whether each local static has been initialised.
  llvm::DenseMap<Instance, ObjectId> StaticGuards;
  llvm::DenseMap<ObjectId, llvm::SmallVector<ObjectId, 2>> Candidates;
  llvm::DenseMap<SymbolId, Value> ForeignPointers;
};

} // namespace cudamem

#endif
