#include "analysis/host/OptInPoint.h"

#include "analysis/sites/Variation.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudamem {

namespace {

/// A name for the kernel that needs no arguments to be resolved.
std::string kernelText(Program &Source, const FunctionDecl *Holder,
                       const CallExpr *Launch) {
  const Expr *Callee = Launch->getCallee()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Callee);
  const FunctionDecl *Kernel = Launch->getDirectCallee();
  if (!Name)
    return "";
  if (Kernel && !Kernel->getDeclContext()
                     ->getRedeclContext()
                     ->lookup(Kernel->getDeclName())
                     .isSingleResult())
    return "";
  const TemplateArgumentList *Arguments =
      Kernel ? Kernel->getTemplateSpecializationArgs() : nullptr;
  if (!Arguments || Name->getNumTemplateArgs() == Arguments->size())
    return Source.Where.textOf(Callee->getSourceRange()).str();
  std::string Full = fullName(Kernel);
  bool IsSpellable = !StringRef(Full).contains("(lambda");
  return IsSpellable && !Holder->isTemplateInstantiation() ? Full : "";
}

} // namespace

std::optional<OptInPoint>
optInBefore(Program &Source, const FunctionDecl *Holder, const Expr *Launch) {
  const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Launch);
  if (!Chevrons || !Source.Link.isOwn(Holder) ||
      !Launch->getBeginLoc().isFileID() ||
      !Source.Code.outlineOf(Holder).statementsAfter(Launch))
    return std::nullopt;
  const CallExpr *Config = Chevrons->getConfig();
  const Expr *Bytes = Config->getArg(Config->getNumArgs() - 2);
  std::string Kernel = kernelText(Source, Holder, Chevrons);
  StringRef Size = Source.Where.textOf(Bytes->getSourceRange());
  if (Kernel.empty() || Size.empty() || Size.contains('\n') ||
      Bytes->HasSideEffects(Source.AST))
    return std::nullopt;
  // With a smaller size the call would lower the limit for other launches, and
  // a branch that was not taken may hold a larger opt-in.
  const FunctionDecl *Launched = Chevrons->getDirectCallee();
  const SourceManager &Sources = Source.AST.getSourceManager();
  if (!Launched || !Source.Others.isAbout(Source.AST) ||
      Source.Others.mention(identifierOf(Launched)) ||
      !Bytes->isEvaluatable(Source.AST) || Holder->isTemplateInstantiation() ||
      Variation(Source, Sources.getFileID(Launch->getBeginLoc()))
          .mayDiffer(Bytes))
    return std::nullopt;
  Place Start = Source.Where.of(Launch);
  Start.EndLine = Start.Line;
  Start.EndColumn = Start.Column;
  return OptInPoint{
      Start, Kernel, Size.str(),
      Lexer::getIndentationForLine(Launch->getBeginLoc(), Sources).str()};
}

} // namespace cudamem
