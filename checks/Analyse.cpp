#include "checks/Analyse.h"

namespace cudamem {

Report analyse(clang::ASTContext &, const AnalysisOptions &) {
  Report Result;
  Result.Units.emplace_back();
  return Result;
}

} // namespace cudamem
