// How the host makes, combines and branches on unknown values.

#ifndef CUDAMEM_ANALYSIS_HOST_HOSTVALUES_H
#define CUDAMEM_ANALYSIS_HOST_HOSTVALUES_H

#include "analysis/host/OptionalInputs.h"
#include "analysis/host/PointsTo.h"
#include "analysis/host/Sight.h"
#include "analysis/interpreter/Unknowns.h"

namespace cudamem {

class HostValues final : public ValueModel {
public:
  HostValues(State &Now, Layout &Types, Unknowns &Names, PointsTo &Pointers,
             const Sight &Seen, OptionalInputs &Optional)
      : ValueModel(Now, Types), Names(Names), Pointers(Pointers), Seen(Seen),
        Optional(Optional) {}

  Value symbolic(int64_t StandIn, OriginSet Origins = 0);
  /// The status of a call, which the run takes to have worked.
  Value success() { return symbolic(0, FromStatus); }
  /// It may point into any object that has escaped, or elsewhere.
  Value externalPointer();
  /// It points to a new object, which an unseen caller owns.
  Value foreignPointer(const clang::NamedDecl *Name);
  /// What lies in bytes that no cell tracks. It stays the same until a write.
  Value unwrittenValue(ObjectId Id, int64_t Offset, clang::QualType Type,
                       const clang::Expr *Site);
  /// A loop over the GPUs has been followed as on a machine with two.
  void assumeTwoDevices() { AssumesTwoDevices = true; }

  /// Whether the code has put a product of 32 bits in 64.
  bool widensLate() const { return WidensLate; }

  Value unknown(clang::QualType Type, const clang::Expr *Site) override;
  void derive(Value &Result, const Value &From) override;
  void widened(const Value &V, bool IsProduct) override;
  Split split(const Value &Condition, const clang::Stmt *Then,
              const clang::Stmt *Else) override;
  void assume(const Value &Condition, bool Truth, bool IsLikely) override;
  Value either(const Value &Likely, const Value &Other,
               bool EquallyLikely) override;
  Value unlessFailed(const Value &Usual, const Value &OnFailure) override;
  void dropped(const Value &V) override { Pointers.escape(V); }
  void forgot(const PathFact *Newest, const PathFact *Kept) override {
    Optional.forgot(Newest, Kept);
  }

private:
  void track(Operator Op, const Value &L, const Value &R, ScalarType Type,
             Value &Result) override;
  void converted(Value &Result, ScalarType From, ScalarType To) override;
  bool isDeviceCount(const Value &V);

  Unknowns &Names;
  PointsTo &Pointers;
  const Sight &Seen;
  OptionalInputs &Optional;
  bool AssumesTwoDevices = false, WidensLate = false;
  llvm::DenseMap<SymbolId, Value> ForeignPointers;
};

} // namespace cudamem

#endif
