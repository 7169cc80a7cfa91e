#include "rewrites/Rewriter.h"

#include "rewrites/Rewrites.h"

namespace cudamem {

Rewriter::Rewriter(const clang::ASTContext &AST)
    : Parsed(std::make_unique<Code>(AST)) {}
Rewriter::~Rewriter() = default;

std::optional<Fix> Rewriter::fixFor(const Change &Asked) {
  return std::visit([&](const auto &Each) { return rewrite(*Parsed, Each); },
                    Asked);
}

} // namespace cudamem
