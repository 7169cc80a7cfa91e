// The interpreter for 32 lanes of device code. One object runs the sampled
// warps of one launch, one after the other, and logs their requests.

#ifndef CUDAMEM_ANALYSIS_DEVICE_WARP_H
#define CUDAMEM_ANALYSIS_DEVICE_WARP_H

#include "analysis/device/Hazards.h"
#include "analysis/device/StandIns.h"
#include "analysis/interpreter/Interpreter.h"
#include "analysis/sites/Program.h"
#include "llvm/ADT/MapVector.h"

namespace cudamem {

class Warp;
using DeviceModel = std::function<Value(Warp &, Call &)>;

/// What stands in for library code on the device.
class DeviceLibrary {
public:
  virtual ~DeviceLibrary() = default;
  /// Null when \p Function has no model.
  virtual const DeviceModel *find(const clang::FunctionDecl *Function) = 0;
  virtual void runAssembly(Warp &W, const clang::GCCAsmStmt *S) = 0;
};

/// A launch, and how much of it the host code really shows.
struct KernelInput {
  const clang::FunctionDecl *Kernel = nullptr;
  LaunchWitness Launch;
  /// Bit 0, 1 or 2: the x, y or z is a guess.
  unsigned AssumedBlockAxes = 0, AssumedGridAxes = 0;
  bool IsDynamicSharedKnown = false;
  /// The most that the target's compiler moves to or from global memory at
  /// once.
  unsigned WidestGlobalAccess = MaxAccessBytes;
  /// The parameter and offset of each stand-in that also sizes the grid, or is
  /// a pitch from the runtime.
  std::vector<std::pair<unsigned, unsigned>> KnownSizes;
  /// Likewise, those whose stand-ins need not agree with the others.
  std::vector<std::pair<unsigned, unsigned>> Unreliable;
  /// Likewise, those that an unseen caller gives and the host code only passes
  /// on.
  std::vector<std::pair<unsigned, unsigned>> PassedOn;
  /// A pointer that the host stored in a buffer.
  struct Link {
    unsigned From;
    int64_t Offset;
    unsigned To;
    int64_t Into;
  };
  std::vector<Link> Links;
  /// An integer that the host put in constant memory.
  struct Constant {
    /// Where it is first declared, which is the same in the host's own parse.
    Place Variable;
    int64_t Offset, Bytes, Bits;
  };
  std::vector<Constant> Constants;
  /// The kernel has had its share of runs, and this is only to look for faults.
  bool IsExtra = false;

  bool hasSizedBuffers() const {
    return llvm::any_of(Launch.Buffers,
                        [](const BufferUse &B) { return B.Bytes.has_value(); });
  }
};

/// What the run saw of one per-thread array.
struct LocalArrayUse {
  const clang::Expr *DynamicIndex = nullptr;
  bool IsIndexedByLane = false;
  double Requests = 0;
};

class Warp final : public Interpreter {
public:
  Warp(Program &Source, DeviceLibrary &Library, const KernelInput &Input,
       StandIns &Guesses);

  /// Runs one warp, which stands for \p Warps of them.
  void run(const WarpPosition &Position, double Warps);

  Program &Source;
  const KernelInput &Input;
  StandIns &Guesses;
  AccessLog Log;
  Hazards Faults;
  std::vector<BufferUse> Buffers;
  /// For each buffer, a record that surely touches it.
  std::vector<std::optional<unsigned>> BufferRecords;
  llvm::MapVector<const clang::VarDecl *, LocalArrayUse> LocalArrays;
  std::optional<Gap> BoundsGap, RaceGap;
  llvm::SmallSetVector<const clang::Stmt *, 4> BarrierSites;
  /// The latest warp to be run.
  const WarpPosition &position() const { return Position; }
  unsigned WarpsOfFirstBlock = 0;
  bool HasCalledUnseen = false;
  /// Interpreter steps, weighted as requests are.
  double Work = 0;
  /// Past this many steps, each loop gets two iterations.
  uint64_t HurriedSteps = 0;
  /// How many warps the first one stood for.
  double FirstWeight = 0;
  std::optional<unsigned> bufferOf(ObjectId Id) const;

  // For the library's models.
  Value threadRank() const;
  Value laneId() const;
  /// The address of `threadIdx`, `blockIdx`, `blockDim` or `gridDim`.
  enum Coordinates { ThreadIndex, BlockIndex, BlockSize, GridSize };
  Value coordinates(Coordinates Which) const { return Builtins[Which]; }
  Value coordinate(Coordinates Which, unsigned Axis);
  /// Logs \p Bytes for each lane, in pieces of at most \p Alignment. \p Site is
  /// the lvalue, or with \p IsAddress the pointer. \p Stored is a store's
  /// constant.
  void access(const Value &Address, int64_t Bytes, int64_t Alignment,
              Operation Op, const clang::Expr *Site, bool IsAddress,
              std::optional<int64_t> Stored = {});
  /// What a load from \p Address gives, which is not logged.
  Value contentsAt(const Value &Address, clang::QualType Type,
                   const clang::Expr *Site);
  /// A value that is unknown but the same in every lane.
  Value uniformUnknown(clang::QualType Type, const clang::Expr *Site,
                       int64_t Offset = 0);
  void barrier(const clang::Stmt *Site);
  /// Code ran that may have synchronised the block.
  void possibleBarrier() { LastBarrier = 0; }
  /// Counts atomic and volatile accesses, by which threads can wait for others.
  uint64_t Signals = 0;
  /// Lanes may use less than the width of the access being made.
  bool ReadsOnlyAPart = false;
  /// PTX's 32-bit addresses of shared memory.
  Value toSharedWindow(Value Pointer);
  Value fromSharedWindow(Value Address);

  Value load(const Value &Address, clang::QualType Type,
             const clang::Expr *Site) override;
  void store(const Value &Address, clang::QualType Type, Value New,
             const clang::Expr *Site) override;
  void copy(const Value &To, const Value &From, clang::QualType Type,
            const clang::Expr *ToSite, const clang::Expr *FromSite) override;
  void forget(const Value &Address, int64_t Bytes) override;
  Value unknown(clang::QualType Type, const clang::Expr *Site) override;
  Value callUnseen(Call &C) override;
  Value choose(const Value &Condition, const clang::Stmt *Then,
               const clang::Stmt *Else, llvm::function_ref<Value()> RunThen,
               llvm::function_ref<Value()> RunElse) override;

private:
  friend class LoopSampler;

  Value addressOfGlobal(const clang::VarDecl *Variable) override;
  void declared(const clang::VarDecl *Variable, const Value &Address) override;
  std::optional<Value> intercept(Call &C) override;
  void launch(const clang::CUDAKernelCallExpr *) override {}
  Value allocate(const clang::CXXNewExpr *E, const Value &) override {
    return unknown(AST.VoidPtrTy, E);
  }
  void runAssembly(const clang::GCCAsmStmt *S) override {
    Library.runAssembly(*this, S);
  }
  void runLoop(const Loop &L) override;
  void cutRecursion(const clang::FunctionDecl *) override {
    BoundsGap = std::max<std::optional<Gap>>(BoundsGap, Gap::DeepRecursion);
  }
  void loseTrack() override { IsApproximate = true; }
  void subscripted(const clang::ArraySubscriptExpr *E, const Value &Base,
                   const Value &Index) override;
  void track(Operator Op, const Value &L, const Value &R, ScalarType Type,
             Value &Result) override;
  Split split(const Value &Condition, const clang::Stmt *Then,
              const clang::Stmt *Else) override;
  void assume(const Value &Condition, bool Truth, bool IsLikely) override;
  Value either(const Value &Likely, const Value &Other,
               bool EquallyLikely) override;

  /// Books the steps taken so far at the old weight.
  void setWeight(double New);
  /// Whether lanes can leave \p S by other ways than its end.
  bool canBeLeft(const clang::Stmt *S);
  void setCoordinates(Coordinates Which,
                      llvm::function_ref<Value(unsigned)> Of);
  Value argumentFor(unsigned Index);
  Value slotValue(unsigned Index, const Member &M);
  Value tableOf(const clang::VarDecl *Variable);
  Value loadLocal(const Value &Address, ScalarType Type);
  /// The expression to which findings about \p Site go, and its function.
  std::pair<const clang::Expr *, const clang::FunctionDecl *>
  reportedAt(const clang::Expr *Site);
  /// Why an access at \p Address may not be made just so.
  std::optional<Gap> doubtAbout(const Value &Address) const;
  void findHazards(unsigned Record, const Sample *Made, const Object *O,
                   std::optional<Gap> Doubt, std::optional<int64_t> Stored);

  DeviceLibrary &Library;
  WarpPosition Position;
  std::array<Value, 4> Builtins;
  ObjectId FirstBuffer = 0, UnknownGlobal = 0, DynamicShared = 0;
  llvm::DenseMap<const clang::VarDecl *, ObjectId> Globals;
  llvm::DenseMap<const clang::VarDecl *, Value> Tables;
  llvm::DenseMap<StandIns::Origin, ObjectId> LoadedPointers;
  llvm::SmallVector<ObjectId> WindowObjects;
  llvm::DenseMap<const clang::Expr *, bool> OnlyPassesOn;
  llvm::DenseMap<const clang::Stmt *, bool> HoldsJump;
  /// Sides of branches that some warp has run: bit 0 and bit 1.
  llvm::DenseMap<std::pair<const clang::Stmt *, const clang::Stmt *>, unsigned>
      SidesRun;
  struct LoopHabit {
    /// Each iteration does the same as the last.
    bool IsSteady = true;
    /// How many variables move evenly.
    size_t Counters = 0;
  };
  llvm::DenseMap<const clang::Stmt *, LoopHabit> Habits;
  /// Counts branches on a loop counter that still have a side to show.
  uint64_t OpenBranches = 0;
  /// How many requests each one stands for.
  double Weight = 1;
  uint64_t BookedSteps = 0;
  /// Names the iteration of every enclosing loop.
  uint64_t Iteration = 0;
  /// Names the last barrier, or is 0 when we lost count.
  uint64_t LastBarrier = 0;
  unsigned Barriers = 0;
  /// Skipped iterations may have left wrong values.
  bool IsApproximate = false;
  /// A stand-in decided that these lanes run, or that others have left.
  bool IsGuessedPath = false;
  /// A flag or other value that we do not know decided that the warp gets here.
  bool IsOptionalPath = false;
};

} // namespace cudamem

#endif
