// Works out which of the user's functions parse errors have touched. Clang
// drops what it cannot parse, so no finding may rest on such a function.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_DAMAGE_H
#define CUDAMEM_ANALYSIS_FRONTEND_DAMAGE_H

#include "analysis/facts/HostLoss.h"
#include "analysis/frontend/ParseErrors.h"
#include "findings/Report.h"

namespace cudamem {

class Damage {
public:
  /// Takes the bodies of damaged device functions out of \p AST, so that the
  /// analysis treats them as opaque. When just \p OptionalHeaders are missing,
  /// the host code with errors does not count as lost.
  Damage(clang::ASTContext &AST, llvm::ArrayRef<ParseError> Errors,
         llvm::ArrayRef<std::string> OptionalHeaders);

  HostLoss hostLoss() const { return Loss; }

  /// Lists the losses in \p Result, and drops what it says of damaged code.
  void applyTo(Report &Result) const;

private:
  std::vector<Skipped> Skips;
  /// The whole of each damaged function.
  std::vector<Place> Ranges;
  /// Kernel templates that damaged code may have instantiated.
  std::vector<Skipped> Templates;
  HostLoss Loss = HostLoss::None;
};

} // namespace cudamem

#endif
