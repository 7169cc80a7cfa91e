#include "analysis/frontend/Parse.h"

#include "analysis/frontend/Compilation.h"
#include "analysis/frontend/Damage.h"
#include "analysis/frontend/InactiveCode.h"
#include "analysis/frontend/Layer.h"
#include "analysis/frontend/OtherBuilds.h"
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
  Choices Made = choicesOf(Input.Start.Layers);
  compile(Input, TU_Complete, Errors, [&](CompilerInstance &Compiler) {
    recordChoices(Compiler.getPreprocessor(), Made);
    return std::make_unique<CallingConsumer>([&](ASTContext &AST) {
      AST.setTraversalScope(userDeclarations(Compiler, Input.Start.Layers));
      Damage Lost(AST, Errors.all(), Input.OptionalHeaders);
      OtherBuilds Others(AST, Compiler.getPreprocessor(), Made,
                         !Errors.all().empty());
      Result = Analyse(AST, Lost.reachesHostCode(), Others);
      Lost.applyTo(*Result);
      noteInactiveCode(AST, Made.Untaken, *Result);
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
