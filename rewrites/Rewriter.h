#ifndef CUDAMEM_REWRITES_REWRITER_H
#define CUDAMEM_REWRITES_REWRITER_H

#include "rewrites/Change.h"

#include <memory>

namespace clang {
class ASTContext;
} // namespace clang

namespace cudamem {

class Code;

/// Turns changes into fixes for one parse.
class Rewriter {
public:
  explicit Rewriter(const clang::ASTContext &AST);
  ~Rewriter();

  std::optional<Fix> fixFor(const Change &Asked);

private:
  std::unique_ptr<Code> Parsed;
};

} // namespace cudamem

#endif
