#include "analysis/host/Devices.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudamem {

void Devices::switchTo(const Value &Device) {
  if (isSame(Device, current()))
    return;
  Slots.set(NumberSlot, Device);
  // Each device has its own instance of a device variable.
  for (ObjectId Id : Variables.onDevice()) {
    H.Store.markRead(Id);
    H.Store.markWritten(Id, Side::Device);
  }
}

void Devices::select(const Value &Device, const Expr *Site,
                     const Expr *Argument) {
  H.Here.noteEvent();
  auto Known = llvm::find_if(
      Selections, [&](const Selection &S) { return S.Site == Site; });
  int64_t Index = Known - Selections.begin();
  if (Known == Selections.end())
    Selections.push_back({Site, Argument});
  switchTo(Device);
  Slots.set(SelectionSlot, Value::integer(Index));
}

void Devices::noteListed(const Value &Device, const Expr *List, int64_t Index) {
  if (StringRef Text = H.Source.Where.textOf(List);
      Device.Symbol && !Text.empty())
    Listed.try_emplace(Device.Symbol, Text, Index);
}

bool Devices::areListedApart(const Value &A, const Value &B) const {
  auto [ListOfA, IndexOfA] = Listed.lookup(A.Symbol);
  auto [ListOfB, IndexOfB] = Listed.lookup(B.Symbol);
  return !ListOfA.empty() && ListOfA == ListOfB && IndexOfA != IndexOfB;
}

/// Whether the path has passed a test like `d == mine` with \p Number as `d`,
/// which the other iterations then fail.
static bool singlesOut(HostCore &H, int64_t Number) {
  for (const PathFact *Fact = H.Now.facts(); Fact; Fact = Fact->Older.get())
    if (const Symbol &Test = H.Names[Fact->Symbol];
        Test.Op == (Fact->Bits ? Operator::Equal : Operator::NotEqual) &&
        (Test.Left.Id ? Test.Right : Test.Left).Bits == Number)
      return true;
  return false;
}

std::optional<DeviceClash> Devices::clashWithLast(const Expr *Site,
                                                  const DeviceState &Owner) {
  DeviceState Current = state();
  auto [Entry, IsNew] = Launched.try_emplace(H.Here.callers(Site));
  auto [WasCurrent, WasOwner] = std::exchange(Entry->second, {Current, Owner});
  auto Differ = [&](const DeviceState &A, const DeviceState &B) {
    if (A.Number.isConstant() && B.Number.isConstant())
      return A.Number.Bits != B.Number.Bits && !singlesOut(H, A.Number.Bits);
    return areListedApart(A.Number, B.Number) &&
           !singlesOut(H, Listed.lookup(A.Number.Symbol).second);
  };
  if (IsNew || H.hasFailed())
    return std::nullopt;
  if (isSame(Current.Number, WasCurrent.Number) && Differ(Owner, WasOwner))
    return DeviceClash{describe(WasOwner), describe(Owner), /*OfStreams=*/true};
  if (isSame(Owner.Number, WasOwner.Number) && Differ(Current, WasCurrent))
    return DeviceClash{describe(WasCurrent), describe(Current)};
  return std::nullopt;
}

void Devices::onNewThread(llvm::function_ref<void()> Body) {
  DeviceState Own = state();
  select(Value::integer(0), nullptr, nullptr);
  Body();
  switchTo(Own.Number);
  Slots.set(SelectionSlot, Own.Selection);
}

DeviceChoice Devices::describe(const DeviceState &Device) const {
  DeviceChoice Choice{.Number = std::nullopt};
  Selection By = Device.Selection.isConstant()
                     ? Selections[Device.Selection.Bits]
                     : Selection();
  if (By.Site)
    Choice.Selected = H.Source.Where.of(By.Site);
  if (Device.Number.isConstant()) {
    Choice.Number = Device.Number.Bits;
    return Choice;
  }
  const Symbol &Name = H.Names[Device.Number.Symbol];
  const Object *Array = H.Now.object(objectOf(Name.Element));
  StringRef Text = By.Argument ? H.Source.Where.textOf(By.Argument) : "";
  if (auto [List, Index] = Listed.lookup(Device.Number.Symbol); !List.empty())
    Choice.Spelling = llvm::formatv("{0}[{1}]", List, Index);
  else if (Array && Array->Declaration)
    Choice.Spelling =
        llvm::formatv("{0}[{1}]", identifierOf(Array->Declaration),
                      offsetOf(Name.Element) / IntType.Bytes);
  else if (Name.Name)
    Choice.Spelling = Name.Name->getNameAsString();
  else
    Choice.Spelling = Text.str();
  return Choice;
}

bool Devices::surelyDiffer(const Value &A, const Value &B) const {
  if (A.isConstant() && B.isConstant())
    return A.Bits != B.Bits;
  if (!A.Symbol || !B.Symbol || A.Symbol == B.Symbol)
    return false;
  if (areListedApart(A, B))
    return true;
  const Symbol &First = H.Names[A.Symbol], &Second = H.Names[B.Symbol];
  if (First.Element && Second.Element)
    return First.Element != Second.Element &&
           objectOf(First.Element) == objectOf(Second.Element);
  auto IsGiven = [&](const Symbol &S) {
    return !S.Op && !S.Origins && isa_and_nonnull<ParmVarDecl>(S.Name);
  };
  return IsGiven(First) && IsGiven(Second) && First.Name != Second.Name &&
         First.Name->getDeclContext() == Second.Name->getDeclContext() &&
         !H.Seen.isEverything();
}

} // namespace cudamem
