// A warp's unknown values, and which sides of a branch it runs.

#ifndef CUDAMEM_ANALYSIS_DEVICE_WARPVALUES_H
#define CUDAMEM_ANALYSIS_DEVICE_WARPVALUES_H

#include "analysis/device/DeviceObjects.h"
#include "analysis/device/Sampling.h"
#include "analysis/device/StandIns.h"

namespace cudamem {

class WarpValues final : public ValueModel {
public:
  WarpValues(Program &Source, State &Now, StandIns &Guesses,
             DeviceObjects &Objects, Interest &Shown)
      : ValueModel(Now, Source.Types), Source(Source), Guesses(Guesses),
        Objects(Objects), Shown(Shown) {}

  Value unknown(clang::QualType Type, const clang::Expr *Site) override;
  /// A value that is unknown but the same in every lane.
  Value uniformUnknown(clang::QualType Type, const clang::Expr *Site,
                       int64_t Offset = 0);
  /// Whether \p V rests on a stand-in for data in memory.
  bool isLoaded(const Value &V) const {
    return Guesses.those(Role::Loaded, V.StandIns);
  }

  void widened(const Value &V, bool IsProduct) override {
    WidensLate |= IsProduct && V.IsIndex;
  }
  /// Whether the code has put a product of 32 bits in 64.
  bool widensLate() const { return WidensLate; }

  Split split(const Value &Condition, const clang::Stmt *Then,
              const clang::Stmt *Else) override;
  /// No warp needs to look at \p Body against the stand-ins.
  void markAsSeen(const clang::Stmt *Body) {
    SidesRun[{Body, nullptr}] = BothSides;
  }
  void assume(const Value &Condition, bool Truth, bool IsLikely) override;
  Value either(const Value &Likely, const Value &Other,
               bool EquallyLikely) override;

private:
  enum : uint8_t { ThenSide = 1, ElseSide = 2, BothSides = 3 };

  void track(Operator Op, const Value &L, const Value &R, ScalarType Type,
             Value &Result) override;

  Program &Source;
  StandIns &Guesses;
  DeviceObjects &Objects;
  Interest &Shown;
  bool WidensLate = false;
  /// The sides of each branch that some warp has run.
  llvm::DenseMap<std::pair<const clang::Stmt *, const clang::Stmt *>, uint8_t>
      SidesRun;
};

} // namespace cudamem

#endif
