// Calls and dereferences that cannot work on the memory that they are given.

#include "analysis/host/Excess.h"
#include "analysis/host/observers/RunView.h"

using namespace clang;

namespace cudamem {

namespace {

/// Whether a function that frees \p Expected takes memory of kind \p Actual.
bool canFree(Storage Expected, Storage Actual) {
  if (Expected == Storage::Device)
    return Actual == Storage::Device || Actual == Storage::Pool ||
           Actual == Storage::Managed;
  return Expected == Actual;
}

std::string calleeOf(const Expr *Site) {
  const auto *Called = dyn_cast<CallExpr>(Site);
  return identifierOf(Called ? Called->getDirectCallee() : nullptr).str();
}

class Misuses final : public HostObserver {
public:
  explicit Misuses(const RunView &Run) : H(Run.H), Buffers(Run.Buffers) {}

  void hostUsed(const Value &Address, const Expr *Site) override;
  void freeing(const FreeEvent &E) override;
  void copying(const CopyRequest &Request,
               std::optional<Direction> Way) override;
  void givenAsSymbol(const Value &Given, const Expr *Site) override {
    misuse(MisuseKind::NotASymbol, Given, Site, calleeOf(Site));
  }

private:
  /// Null on a path on which the call that set the memory up may have failed.
  Misuse *misuse(MisuseKind Kind, const Value &Pointer, const Expr *Site,
                 StringRef Callee);
  /// Looks for reasons why one side of a copy or `memset` cannot work.
  /// Returns why its bounds could not be checked.
  std::optional<Gap> checkCopy(const CopyRequest &Request, const Value &Pointer,
                               bool IsSource);

  /// Looks for an overrun in sizes that are formulas.
  void checkFormulas(const CopyRequest &Request, const Value &Pointer,
                     bool IsSource);

  HostCore &H;
  const Allocations &Buffers;
};

Misuse *Misuses::misuse(MisuseKind Kind, const Value &Pointer, const Expr *Site,
                        StringRef Callee) {
  if (H.hasFailed() ||
      (H.Seen.mayBeImpossible() && !Misuse{.Kind = Kind}.isOverrun()))
    return nullptr;
  return &H.Out.Misuses.emplace_back(Misuse{
      H.Here.eventAt(Site), Kind, Buffers.describe(objectOf(Pointer.Bits)),
      Callee.str(), Buffers.freedAt(Pointer)});
}

void Misuses::hostUsed(const Value &Address, const Expr *Site) {
  ObjectId Id = H.Pointers.soleObject(Address);
  if (!Id)
    return;
  Storage Kind = H.Now.object(Id)->Kind;
  if (isPageable(Kind) || Address.mayBeElsewhere())
    return;
  if (Buffers.freedAt(Address))
    misuse(MisuseKind::UseAfterFree, Address, Site, "");
  // A library's function for both sides may show us its device code.
  else if (isOnDevice(Kind) &&
           !(isMarked<CUDADeviceAttr>(H.Here.frame()->Function) &&
             isInLibrary(H.Here.frame()->Function)))
    misuse(MisuseKind::HostDereference, Address, Site, "");
}

void Misuses::freeing(const FreeEvent &E) {
  Storage Kind = H.Now.object(E.Freed)->Kind;
  const Allocated *Made = Buffers.find(E.Freed);
  bool ConcernsCuda = E.Expected != Storage::Heap || !isPageable(Kind);
  bool IsRegistered = Kind == Storage::Pinned && (!Made || Made->IsRegistered);
  // Freeing what a reset took fails, but does no harm.
  if (!ConcernsCuda || !E.Site || E.Pointer.mayBeElsewhere() ||
      Kind >= Storage::Foreign ||
      (IsRegistered && E.Expected == Storage::Heap) || (Made && Made->WasReset))
    return;
  Storage FreedAs = IsRegistered             ? Storage::Heap
                    : Made && Made->IsPooled ? Storage::Pool
                                             : Kind;
  auto Report = [&](MisuseKind Which) {
    return misuse(Which, E.Pointer, E.Site, E.Callee);
  };
  if (Buffers.freedAt(E.Pointer)) {
    Report(MisuseKind::UseAfterFree);
  } else if (!canFree(E.Expected, FreedAs)) {
    if (Misuse *Wrong = Report(MisuseKind::WrongFree); Wrong && IsRegistered)
      Wrong->Target.Kind = Made ? Storage::Heap : Storage::Static;
  } else if (E.Pointer.isConstant() && offsetOf(E.Pointer.Bits)) {
    Report(MisuseKind::InteriorFree);
  }
}

void Misuses::checkFormulas(const CopyRequest &Request, const Value &Pointer,
                            bool IsSource) {
  ObjectId Id = objectOf(Pointer.Bits);
  const Allocated *From = Buffers.find(Id);
  if (!From || !From->Bytes.Symbol)
    return;
  Value Start = Pointer;
  Start.Kind = ValueKind::Integer;
  Value Span = Request.Bytes;
  auto Apply = [&](Operator Op, const Value &L, const Value &R) {
    return H.Values.apply(Op, L, R, LongType);
  };
  if (Request.Rows)
    Span =
        Apply(Operator::Add, Span,
              Apply(Operator::Multiply,
                    Apply(Operator::Subtract, *Request.Rows, Value::integer(1)),
                    IsSource ? Request.FromPitch : Request.ToPitch));
  Value End =
      Apply(Operator::Add, Span,
            Apply(Operator::Subtract, Start, Value::integer(addressOf(Id))));
  std::optional<Excess> Found =
      findExcess(H.Names, End, From->Bytes, H.Now.facts());
  Misuse *Made = Found ? misuse(MisuseKind::CopyOverrun, Pointer, Request.Site,
                                calleeOf(Request.Site))
                       : nullptr;
  if (!Made)
    return;
  Made->IsSource = IsSource;
  Made->End = Found->Used;
  Made->Target.Bytes = Found->Room;
  Made->Example.emplace();
  for (auto [Leaf, Bits] : Found->Values)
    Made->Example->push_back({identifierOf(H.Names[Leaf].Name).str(), Bits});
}

std::optional<Gap> Misuses::checkCopy(const CopyRequest &Request,
                                      const Value &Pointer, bool IsSource) {
  const Object *O = H.Now.objectAt(Pointer);
  std::string Callee = calleeOf(Request.Site);
  if (Request.isEmpty())
    return std::nullopt;
  if (!O || Pointer.mayBeElsewhere())
    return Gap::UnknownBufferSize;
  if (!Request.IsCudaCall)
    return std::nullopt;
  std::optional<MisuseKind> Kind;
  const Value &Pitch = IsSource ? Request.FromPitch : Request.ToPitch;
  int64_t End = offsetOf(Pointer.Bits) + Request.Bytes.Bits;
  if (Request.Rows)
    End += (Request.Rows->Bits - 1) * Pitch.Bits;
  bool HasWidth = Request.Bytes.isConstant() && Request.Bytes.Bits > 0;
  bool HasRows =
      Request.Rows && Request.Rows->isConstant() && Pitch.isConstant();
  bool IsSized = Pointer.isConstant() && HasWidth && (!Request.Rows || HasRows);
  const Expr *Written = IsSource ? Request.FromSource : Request.ToSource;
  if (Buffers.freedAt(Pointer))
    Kind = MisuseKind::UseAfterFree;
  else if (Written && Request.Stated &&
           statesDevice(*Request.Stated, IsSource) && !Request.TakesSymbol &&
           isAddressOfSymbol(Written))
    Kind = MisuseKind::CopyOfSymbol;
  // Pinned memory has an address on both sides.
  else if (Request.Stated &&
           (statesDevice(*Request.Stated, IsSource) ? isPageable(O->Kind)
                                                    : isOnDevice(O->Kind)))
    Kind = MisuseKind::CopyKind;
  else if (Request.IsSet && isPageable(O->Kind))
    Kind = MisuseKind::SetOfHostMemory;
  else if (HasWidth && HasRows && Request.Rows->Bits > 1 &&
           Request.Bytes.Bits > Pitch.Bits && Request.ChecksPitch)
    Kind = MisuseKind::RowOverPitch;
  else if (IsSized && O->Bytes && End > O->Bytes && !Request.Bytes.WrapNumber &&
           !Pointer.WrapNumber)
    Kind = MisuseKind::CopyOverrun;
  else
    checkFormulas(Request, Pointer, IsSource);
  Misuse *Made = Kind ? misuse(*Kind, Pointer, Request.Site, Callee) : nullptr;
  if (Made) {
    Made->Stated = Request.Stated.value_or(Direction::HostToDevice);
    Made->IsSource = IsSource;
    Made->End = Kind == MisuseKind::RowOverPitch ? Request.Bytes.Bits : End;
    Made->Pitch = Pitch.Bits;
  }
  if (H.Given && IsSized && End <= O->Bytes)
    H.Out.FittingCalls.insert(H.Here.placeOf(Request.Site));
  // The very size that was allocated fits, whatever it is.
  const Allocated *From = Buffers.find(objectOf(Pointer.Bits));
  bool IsWhole = From && !Request.Rows && Pointer.isConstant() &&
                 !offsetOf(Pointer.Bits) && isSame(From->Bytes, Request.Bytes);
  if (IsWhole || (IsSized && O->Bytes))
    return std::nullopt;
  return IsSized ? Gap::UnknownBufferSize : Gap::RunTimeSize;
}

void Misuses::copying(const CopyRequest &Request,
                      std::optional<Direction> Way) {
  std::optional<Gap> Unchecked = checkCopy(Request, Request.To, false);
  if (Request.IsSet)
    return;
  Unchecked = std::max(Unchecked, checkCopy(Request, Request.From, true));
  if (Request.IsCudaCall || Way != Direction::HostToHost)
    H.Out.Sites.push_back({H.Here.placeOf(Request.Site), SiteKind::Copy,
                           Way ? Unchecked : Gap::UnknownBuffer});
}

} // namespace

std::unique_ptr<HostObserver> observeMisuses(const RunView &Run) {
  return std::make_unique<Misuses>(Run);
}

} // namespace cudamem
