// One scalar in each lane of a warp, or in the host's single lane. Doubt is
// part of the value: lanes may be unknown, and bits may rest on stand-ins.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_VALUE_H
#define CUDAMEM_ANALYSIS_INTERPRETER_VALUE_H

#include "analysis/hardware/Lanes.h"
#include "analysis/interpreter/Doubt.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace cudamem {

enum class ValueKind : uint8_t { Integer, Real, Pointer };

struct ScalarType {
  ValueKind Kind = ValueKind::Integer;
  /// 1 for `bool`.
  uint8_t Bits = 64;
  bool Signed = true;
  uint8_t Bytes = 8;
};

constexpr ScalarType BoolType{ValueKind::Integer, 1, false, 1};
constexpr ScalarType IntType{ValueKind::Integer, 32, true, 4};
constexpr ScalarType UnsignedType{ValueKind::Integer, 32, false, 4};
constexpr ScalarType LongType{ValueKind::Integer, 64, true, 8};
constexpr ScalarType PointerType{ValueKind::Pointer, 64, true, 8};

/// Names an entry of the run's `Unknowns`. 0 is none.
using SymbolId = uint32_t;
/// Bit `i` stands for symbol `i + 1`. A warp keeps only this of each value's
/// formula.
using StandInSet = uint64_t;

/// What an integer that the source does not show is taken to be: large, so that
/// guards pass, and a power of two, so that rows stay aligned.
constexpr int64_t TypicalSize = 1024;

struct LaneBits : llvm::RefCountedBase<LaneBits> {
  std::array<int64_t, WarpSize> Of;
};

struct Value {
  /// An integer, the bits of a double, or an address (see Memory.h).
  int64_t Bits = 0;
  /// Takes the place of `Bits` when lanes differ.
  llvm::IntrusiveRefCntPtr<LaneBits> PerLane = nullptr;
  /// The stand-ins that the bits rest on, and those of them that multiply an
  /// index.
  StandInSet StandIns = 0, Scales = 0;
  /// A pointer's unknown lanes still tell which object they point into.
  LaneMask Unknown = 0;
  /// When set, the bits are only a plausible value for this symbol.
  SymbolId Symbol = 0;
  ValueKind Kind = ValueKind::Integer;
  DoubtSet Doubts{};
  /// The lanes that are unknown all have the same value.
  bool LanesAgree : 1 = false;

  // How it was computed, which tells what the compiler and the stand-ins do.

  /// Derived from a thread or block index or a loop counter.
  bool IsIndex : 1 = false;
  /// Has a term that steps by single elements, like `col` in `row * n + col`.
  bool HasUnitTerm : 1 = false;
  /// The compiler cannot know it, even where we do.
  bool IsRuntime : 1 = false;
  /// Derived from an integer that the kernel is passed.
  bool IsFromArgument : 1 = false;
  /// The unknown lanes follow from what each lane has loaded from an address
  /// of its own.
  bool FollowsData : 1 = false;
  /// They follow from each lane's turn at one counter.
  bool IsTicket : 1 = false;
  /// Names the entry of `Wraps` that it rests on. 0 is none.
  uint16_t WrapNumber = 0;
  /// Unless it is 0, the unknown lanes hold what they would if the data in them
  /// were 0, and grow with that data by multiples of this.
  uint16_t DataStep = 0;

  static Value integer(int64_t Bits) { return {.Bits = Bits}; }
  static Value pointer(int64_t Address) {
    return {.Bits = Address, .Kind = ValueKind::Pointer};
  }
  static Value real(double Number) {
    return {.Bits = std::bit_cast<int64_t>(Number), .Kind = ValueKind::Real};
  }
  static Value unknown(ValueKind Kind, bool LanesAgree = false) {
    return {.Unknown = AllLanes,
            .Kind = Kind,
            .LanesAgree = LanesAgree,
            .IsRuntime = true};
  }
  template <class Function> static Value ofLanes(Function BitsOf) {
    Value Result;
    Result.fill(BitsOf);
    return Result;
  }

  /// Replaces the bits, which \p BitsOf may read, and keeps all else.
  template <class Function> void fill(Function BitsOf) {
    auto *Lanes = new LaneBits;
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Lanes->Of[Lane] = BitsOf(Lane);
    PerLane = Lanes;
  }

  /// Likewise, with the same function for every lane's bits.
  template <class Function> void transform(Function Apply) {
    if (PerLane)
      fill([&](unsigned Lane) { return Apply(PerLane->Of[Lane]); });
    else
      Bits = Apply(Bits);
  }

  int64_t at(unsigned Lane) const {
    return PerLane ? PerLane->Of[Lane % WarpSize] : Bits;
  }
  int64_t first(LaneMask Lanes) const { return at(firstLane(Lanes)); }
  double asReal() const { return std::bit_cast<double>(Bits); }

  bool mayBeElsewhere() const { return Doubts.has(Doubt::Target); }
  bool isDoubtful() const { return StandIns || Symbol || mayBeElsewhere(); }
  /// Certain, and one value for all lanes.
  bool isConstant() const {
    return !PerLane && !Unknown && !StandIns && !Symbol;
  }
  /// Whether the lanes agree, known or not.
  bool isUniform(LaneMask Lanes) const;
  /// The known lanes that are not zero.
  LaneMask nonZero() const;
  /// Takes on the stand-ins and origins of \p Source.
  void dependOn(const Value &Source) {
    StandIns |= Source.StandIns;
    IsIndex |= Source.IsIndex;
    IsRuntime |= Source.IsRuntime;
    IsFromArgument |= Source.IsFromArgument;
    Doubts.addIf(Doubt::Guess, Source.Doubts.has(Doubt::Guess));
  }

  /// Prints it to standard error, as in a debugger.
  void dump() const;
};

/// Such as "0 + 4 * lane", "&65537+16" or "1024 as #3", and then its doubts.
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Value &V);

/// \p Chosen in \p Lanes, and \p Rest in the others.
Value blend(LaneMask Lanes, const Value &Chosen, const Value &Rest);

/// The lanes in which the two are known to have the same bits.
LaneMask equalLanes(const Value &A, const Value &B);

/// Whether two host values are provably equal.
bool isSame(const Value &A, const Value &B);

} // namespace cudamem

#endif
