#include "analysis/device/observers/Faults.h"

#include "analysis/facts/Shapes.h"

using namespace clang;

namespace cudamem {

AccessFault faultOf(const LaunchView &Launch, const AccessSource &From,
                    const Sample &Made, unsigned Lane) {
  AccessFault Fault{.Evidence = Launch.Objects.witnessOf(From, Made),
                    .Thread =
                        threadAt(Launch.Input.Launch.Block, Made.By.Warp, Lane),
                    .Offset = Made.Lanes.Addresses[Lane]};
  if (!From.IsAddress && !isa<MemberExpr>(From.Expression->IgnoreParens()))
    Fault.ElementBytes = Launch.Source.Types.size(From.Expression->getType());
  const auto *Variable =
      dyn_cast_or_null<VarDecl>(Launch.Objects.declarationOf(Made.Object));
  if (Variable && !Variable->getType()->isIncompleteArrayType())
    Fault.Declared = Launch.Source.Where.of(Variable);
  return Fault;
}

void nameFault(const Access &Of, AccessFault &Fault) {
  Fault.Where = Of.Where;
  Fault.Name = Of.Name;
  Fault.Function = Of.Function;
}

} // namespace cudamem
