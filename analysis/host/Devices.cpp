// The current device, and what each device has been granted.

#include "analysis/host/Runtime.h"

#include "analysis/syntax/Fallbacks.h"

using namespace clang;

namespace cudamem {
namespace {

/// The ledger's first slots. Permissions follow.
enum Slot { DeviceNumber, DeviceSelection, FirstPermission };

} // namespace

static bool isOptIn(Grant Kind) { return Kind >= Grant::SharedBytes; }

Value Runtime::slot(size_t Index) const {
  return Value::pointer(addressOf(Ledger) + Index * LongType.Bytes);
}

Value Runtime::currentDevice() {
  return H->load(slot(DeviceNumber), H->AST.LongTy, nullptr);
}

Runtime::DeviceState Runtime::deviceState() {
  return {currentDevice(),
          H->load(slot(DeviceSelection), H->AST.LongTy, nullptr)};
}

void Runtime::switchTo(const Value &Device) {
  if (isSame(Device, currentDevice()))
    return;
  H->store(slot(DeviceNumber), H->AST.LongTy, Device, nullptr);
  // Each device has its own instance of a device variable.
  for (ObjectId Id : H->DeviceVariables) {
    H->markRead(Id);
    H->markWritten(Id, Side::Device);
  }
}

void Runtime::setDevice(const Value &Device, const Expr *Site,
                        const Expr *Argument) {
  ++Events;
  auto Known = llvm::find_if(
      Selections, [&](const Selection &S) { return S.Site == Site; });
  int64_t Index = Known - Selections.begin();
  if (Known == Selections.end())
    Selections.push_back({Site, Argument});
  switchTo(Device);
  H->store(slot(DeviceSelection), H->AST.LongTy, Value::integer(Index),
           nullptr);
}

void Runtime::forgetDevice() { switchTo(H->symbolic(0, FromImprecision)); }

void Runtime::onNewThread(llvm::function_ref<void()> Body) {
  DeviceState Own = deviceState();
  setDevice(Value::integer(0), nullptr, nullptr);
  Body();
  switchTo(Own.Number);
  H->store(slot(DeviceSelection), H->AST.LongTy, Own.Selection, nullptr);
}

DeviceChoice Runtime::describe(const DeviceState &Device) {
  DeviceChoice Choice;
  Selection By = Device.Selection.isConstant()
                     ? Selections[Device.Selection.Bits]
                     : Selection();
  if (By.Site)
    Choice.Selected = H->Source.Where.of(By.Site);
  if (Device.Number.isConstant()) {
    Choice.Number = Device.Number.Bits;
    Choice.Text = std::to_string(Device.Number.Bits);
    return Choice;
  }
  const Symbol &Name = H->Names[Device.Number.Symbol];
  const Object *Array = H->Objects.find(objectOf(Name.Element));
  StringRef Text =
      By.Argument ? H->Source.Where.textOf(By.Argument->getSourceRange()) : "";
  if (Array && Array->Declaration)
    Choice.Text = llvm::formatv("'{0}[{1}]'", identifierOf(Array->Declaration),
                                offsetOf(Name.Element) / IntType.Bytes);
  else if (Name.Name)
    Choice.Text = "'" + Name.Name->getNameAsString() + "'";
  else
    Choice.Text = Text.empty() ? "of unknown number" : "'" + Text.str() + "'";
  return Choice;
}

/// Two elements of one list of devices, or two parameters, are there to differ.
bool Runtime::surelyDiffer(const Value &A, const Value &B) {
  if (A.isConstant() && B.isConstant())
    return A.Bits != B.Bits;
  if (!A.Symbol || !B.Symbol || A.Symbol == B.Symbol)
    return false;
  const Symbol &First = H->Names[A.Symbol], &Second = H->Names[B.Symbol];
  if (First.Element && Second.Element)
    return First.Element != Second.Element &&
           objectOf(First.Element) == objectOf(Second.Element);
  auto IsGiven = [&](const Symbol &S) {
    return !S.Op && !S.Origins && isa_and_nonnull<ParmVarDecl>(S.Name);
  };
  return IsGiven(First) && IsGiven(Second) && First.Name != Second.Name &&
         First.Name->getDeclContext() == Second.Name->getDeclContext() &&
         !H->SeesEverything;
}

Value Runtime::threadNumber(const Expr *Site) {
  // Without -fopenmp the pragma leaves no trace, so the block has to do.
  const Stmt *Block = nullptr;
  walkFunction(H->Top->Function, [&](const Stmt *S,
                                     ArrayRef<const Stmt *> Ancestors) {
    for (const Stmt *Outer : S == Site ? Ancestors : ArrayRef<const Stmt *>())
      if (isa<CompoundStmt>(Outer) && Outer->getBeginLoc().isFileID())
        Block = Outer;
  });
  if (!isInTeamBlock(Site) || !TeamMember.Symbol) {
    TeamBlock = Block;
    TeamMember = H->symbolic(1, FromThreadNumber);
  }
  return TeamMember;
}

bool Runtime::isInTeamBlock(const Expr *Site) const {
  const SourceManager &Sources = H->AST.getSourceManager();
  for (const Frame *F = H->Top; F && TeamBlock;
       Site = F->CallSite, F = F->Caller)
    if (Site &&
        Sources.isPointWithin(Sources.getExpansionLoc(Site->getBeginLoc()),
                              TeamBlock->getBeginLoc(), TeamBlock->getEndLoc()))
      return true;
  return false;
}

bool Runtime::differsInSomeThread(const Value &Device, const Value &Fixed,
                                  const Expr *Site) {
  return (H->Names[Device.Symbol].Origins & ~FromDeviceCount) ==
             FromThreadNumber &&
         Fixed.isConstant() && !H->Names.mentions(H->Now, FromThreadNumber) &&
         isInTeamBlock(Site);
}

Runtime::Permission &Runtime::permission(Grant Kind, const Value &User,
                                         const Value &Subject) {
  for (Permission &P : Permissions)
    if (P.Kind == Kind && isSame(P.User, User) && isSame(P.Subject, Subject))
      return P;
  return Permissions.emplace_back(
      Permission{Kind, User, Subject, FirstPermission + Permissions.size()});
}

Value Runtime::valueOf(const Permission &P) {
  return H->load(slot(P.Slot), H->AST.LongTy, nullptr);
}

void Runtime::setValue(const Permission &P, const Value &New) {
  ++Events;
  H->store(slot(P.Slot), H->AST.LongTy, New, nullptr);
}

void Runtime::grantAccess(Grant Kind, const Value &User, const Value &Owner,
                          bool Allowed, const Expr *Site) {
  Work.notePeerAccess();
  Permission &P = permission(Kind, User, Owner);
  (Allowed ? P.Granted : P.Revoked) = Site;
  setValue(P, Value::integer(Allowed));
}

void Runtime::resetDevice(const Expr *Site) {
  // No buffer can be kept across it, any more than across other work.
  ++Launches;
  Value Device = currentDevice();
  for (Permission &P : Permissions) {
    if (P.Kind == Grant::Pool || P.Kind == Grant::KernelSharedBytes)
      continue;
    if (isSame(P.User, Device) ||
        (P.Kind == Grant::Peer && isSame(P.Subject, Device))) {
      P.Revoked = Site;
      setValue(P, Value::integer(0));
    }
  }
  for (auto &[Id, Made] : Origins)
    if (isOnDevice(H->Objects.find(Id)->Kind))
      H->markWritten(Id, Side::Device);
  H->writeEscaped(Side::Device);
  Work.waitForDevice();
  freeAllOn(Device, Site);
}

void Runtime::describeAccess(const Origin &Memory, const Expr *Site,
                             PassedBuffer &Passed) {
  Storage Kind = Passed.Kind;
  Value User = currentDevice(), Owner = Memory.Owner.Number;
  if ((Kind != Storage::Device && Kind != Storage::Pool) ||
      !(surelyDiffer(User, Owner) || differsInSomeThread(User, Owner, Site)))
    return;
  Grant Needed = Kind == Storage::Pool ? Grant::Pool : Grant::Peer;
  Places &Where = H->Source.Where;
  for (const Permission &P : Permissions) {
    if (isOptIn(P.Kind))
      continue;
    Value Held = valueOf(P);
    bool MayHold = !Held.isConstant() || Held.Bits;
    bool MayApply =
        !surelyDiffer(P.User, User) && !surelyDiffer(P.Subject, Owner);
    if (MayApply && MayHold && P.Kind == Needed)
      return;
    if (MayApply && MayHold && P.Granted)
      Passed.WrongKindOfGrant = Where.of(P.Granted);
    else if (MayApply && P.Revoked)
      Passed.Revoked = Where.of(P.Revoked);
    else if (MayHold && P.Granted && isSame(P.User, Owner) &&
             isSame(P.Subject, User))
      Passed.ReverseGrant = Where.of(P.Granted);
  }
  if (LastAsked)
    Passed.Asked = Where.of(LastAsked);
  Passed.LacksPeerAccess = true;
}

QueriedSize Runtime::queriedBy(const Value &Bytes) {
  const Symbol &Size = H->Names[Bytes.Symbol];
  if (!Size.Op && Size.Origins == (FromDeviceQuery | FromBlockMaximum))
    return &Target::sharedPerBlock;
  if (!Size.Op && Size.Origins == (FromDeviceQuery | FromMultiprocessorTotal))
    return &Target::sharedPerMultiprocessor;
  return nullptr;
}

void Runtime::optIn(const Value &Kernel, const Value &Bytes, const Expr *Site,
                    std::optional<Value> Device) {
  HostThread::ObjectSet Targets;
  H->addTargets(Kernel, Targets);
  for (ObjectId Id : Targets) {
    Value Target = Value::pointer(addressOf(Id));
    const FunctionDecl *Function = H->functionAt(Target);
    bool IsCertain = Function && Targets.size() == 1;
    setValue(permission(Device ? Grant::KernelSharedBytes : Grant::SharedBytes,
                        Device.value_or(currentDevice()),
                        Function ? Target : Value::pointer(0)),
             IsCertain ? Bytes : H->symbolic(0));
    OptIn Made{eventAt(Site), Queue.indexOf(Function)};
    // After a test against the device's maximum, any size may fit.
    if (Bytes.isConstant() && Bytes.Bits >= 0 &&
        !H->Names.mentions(H->Now, FromBlockMaximum))
      Made.Bytes = Bytes.Bits;
    Made.Queried = queriedBy(Bytes);
    Made.IsGuarded |=
        Bytes.Bits > int64_t(DefaultSharedLimit) &&
        expectsFailure(H->Source.Code.outlineOf(H->Top->Function), Site);
    if (Made.Kernel || !Function)
      Out.OptIns.push_back(std::move(Made));
  }
}

std::optional<uint64_t> Runtime::optedIn(const Value &Kernel) {
  Value Device = currentDevice();
  uint64_t Bytes = 0;
  for (const Permission &P : Permissions) {
    if (!isOptIn(P.Kind) || surelyDiffer(P.User, Device) ||
        (P.Subject.Bits && P.Subject.Bits != Kernel.Bits))
      continue;
    Value Held = valueOf(P);
    if (!Held.isConstant() || (Held.Bits && !isSame(P.User, Device)))
      return std::nullopt;
    Bytes = std::max<uint64_t>(Bytes, Held.Bits);
  }
  return Bytes;
}

Value Runtime::newHandle(const Expr *Site, std::optional<Value> Device) {
  ++Events;
  ObjectId Id = H->Objects.add({.Kind = Storage::Abstract, .Ignored = true});
  Origins[Id] = {.Site = Site,
                 .Owner = Device ? DeviceState{*Device, {}} : deviceState()};
  return Value::pointer(addressOf(Id));
}

Value Runtime::deviceOfHandle(const Value &Handle) {
  if (auto Made = Origins.find(objectOf(Handle.Bits)); Made != Origins.end())
    return Made->second.Owner.Number;
  // The default streams are small numbers, and belong to the current device.
  return Handle.isConstant() && !objectOf(Handle.Bits)
             ? currentDevice()
             : H->symbolic(0, FromImprecision);
}

} // namespace cudamem
