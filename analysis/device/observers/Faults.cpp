#include "analysis/device/observers/Faults.h"

#include "analysis/facts/Shapes.h"
#include "analysis/syntax/Names.h"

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

AccessFault faultOf(const LaunchView &Launch, const SpanEvent &E,
                    const WarpPosition &By, unsigned Lane) {
  AccessSource From{.Expression = E.Use.Site,
                    .IsAddress = E.Use.IsAddress,
                    .In = E.Target.Kind == Storage::Shared ? Space::Shared
                                                           : Space::Global,
                    .Op = E.Use.Op};
  AccessFault Fault = faultOf(
      Launch, From, sampleOf(E.Address, E.Active, E.Use.Bytes, By), Lane);
  Fault.Where = Fault.Evidence.Expression;
  Fault.Name =
      E.Target.Declaration ? Fault.Evidence.Variable : baseName(E.Use.Site);
  Fault.Function = plainName(E.Function);
  return Fault;
}

void nameFault(const Access &Of, AccessFault &Fault) {
  Fault.Where = Of.Where;
  Fault.Name = Of.Name;
  Fault.Function = Of.Function;
}

} // namespace cudamem
