#include "analysis/host/Globals.h"

using namespace clang;

namespace cudamem {

Value Globals::addressOfVariable(const VarDecl *Variable, Interpreter &Runner) {
  Variable = H.Source.Link.identityOf(Variable);
  if (ObjectId Id = Made.lookup(instanceOf(Variable)))
    return Value::pointer(addressOf(Id));
  QualType Type = Variable->getType();
  bool IsConstant = Type.isConstant(H.Source.AST) &&
                    !Type.isVolatileQualified() &&
                    storageOf(Variable) != Storage::Constant;
  const VarDecl *Defined = Variable->getDefinition();
  ObjectId Id = Made[instanceOf(Variable)] = H.Now.addObject(
      {.Kind = IsConstant ? Storage::Static : storageOf(Variable),
       .Declaration = Variable,
       .Bytes = H.Source.Types.size(Defined ? Defined->getType() : Type)});
  Value Address = Value::pointer(addressOf(Id));

  WithLanes Running(H.Now, H.Now.present());
  const Expr *Init = Variable->getAnyInitializer(Defined);
  const APValue *Constant =
      Init && !Init->isValueDependent() && Defined->hasConstantInitialization()
          ? Defined->evaluateValue()
          : nullptr;
  if (Constant)
    Runner.initialise(Address, Type, *Constant);
  else if (!Init && Variable->getDefinition() && !H.Seen.GlobalsAreStale)
    H.Now.write(Id).RestIsZero = true;
  else
    H.Now.write(Id).Generation = H.Now.newGeneration();
  if (H.Seen.GlobalsAreStale && !IsConstant)
    H.Store.markPerhapsWritten(Id);
  const Object &O = *H.Now.object(Id);
  H.Now.makeInitial(Id);
  if (!IsConstant)
    H.Pointers.escape(Id);
  Work.HasHostMemory |= O.Kind == Storage::Managed;
  if (O.Kind != Storage::Static)
    DeviceVariables.push_back(Id);
  return Address;
}

Value Globals::addressOfGuard(const VarDecl *Variable) {
  ObjectId &Guard = Guards[instanceOf(H.Source.Link.identityOf(Variable))];
  if (!Guard)
    Guard = H.Now.addZeroedRecord();
  return Value::pointer(addressOf(Guard));
}

} // namespace cudamem
