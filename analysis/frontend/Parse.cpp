#include "analysis/frontend/Parse.h"

#include "analysis/frontend/Compilation.h"
#include "analysis/frontend/Damage.h"
#include "analysis/frontend/InactiveCode.h"
#include "analysis/frontend/Layer.h"
#include "clang/AST/ASTConsumer.h"

using namespace clang;

namespace cudamem {
namespace {

class CallingConsumer : public ASTConsumer {
public:
  explicit CallingConsumer(std::function<void(ASTContext &)> Call)
      : Call(std::move(Call)) {}
  void HandleTranslationUnit(ASTContext &AST) override { Call(AST); }

private:
  std::function<void(ASTContext &)> Call;
};

} // namespace

llvm::Expected<Report> parse(const ParseInput &Input, Analyser Analyse) {
  ParseErrors Errors;
  std::optional<Report> Result;
  std::vector<Skipped> Inactive;
  compile(Input, TU_Complete, Errors, [&](CompilerInstance &Compiler) {
    noteInactiveCode(Compiler.getPreprocessor(), Input.Path, Inactive);
    return std::make_unique<CallingConsumer>([&](ASTContext &AST) {
      AST.setTraversalScope(userDeclarations(Compiler, Input.Start.Layers));
      Damage Lost(AST, Errors.all(), Input.OptionalHeaders);
      Result = Analyse(AST, Lost.reachesHostCode());
      Lost.applyTo(*Result);
      llvm::append_range(Result->Skips, Inactive);
    });
  });
  if (Result)
    return std::move(*Result);
  std::vector<ParseError> All = Errors.all();
  return llvm::createStringError(
      "cannot parse the file" +
      (All.empty() ? "" : ": " + All.front().Message));
}

} // namespace cudamem
