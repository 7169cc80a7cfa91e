#include "analysis/syntax/Launchers.h"

#include "analysis/syntax/Marks.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

StringRef standInMacroOf(const FunctionDecl *Function) {
  static constexpr struct {
    llvm::StringLiteral Name, Scope, Macro;
  } Launchers[] = {
      {"for_each", "thrust", "__CUDAMEM_THRUST"},
      {"for_each_n", "thrust", "__CUDAMEM_THRUST"},
      {"transform", "thrust", "__CUDAMEM_THRUST"},
      {"tabulate", "thrust", "__CUDAMEM_TABULATE"},
      {"Bulk", "DeviceFor", "__CUDAMEM_CUB"},
      {"parallel_for", "Kokkos", "__CUDAMEM_KOKKOS"},
      {"parallel_reduce", "Kokkos", "__CUDAMEM_KOKKOS"},
      {"parallel_scan", "Kokkos", "__CUDAMEM_KOKKOS"},
      {"forall", "RAJA", "__CUDAMEM_RAJA"},
  };
  StringRef Name = identifierOf(Function);
  for (const auto &Row : Launchers) {
    if (Row.Name != Name)
      continue;
    const DeclContext *Scope = Function->getDeclContext();
    while (Scope->isInlineNamespace())
      Scope = Scope->getParent();
    // Kokkos has functions of these names for the threads of a team, too.
    if (identifierOf(dyn_cast<NamedDecl>(Scope)) == Row.Scope &&
        (Row.Scope != "Kokkos" || !isDeviceCode(*Function)))
      return Row.Macro;
  }
  return "";
}

bool hasStandIn(const FunctionDecl *Function) {
  return !standInMacroOf(Function).empty() && isInLibrary(Function);
}

} // namespace cudamem
