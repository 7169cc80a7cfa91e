#include "analysis/frontend/Parse.h"

#include "analysis/frontend/Compilation.h"
#include "analysis/frontend/Damage.h"
#include "clang/AST/ASTConsumer.h"

using namespace clang;

namespace cudamem {
namespace {

class AnalysingConsumer : public ASTConsumer {
public:
  AnalysingConsumer(const ParseErrors &Errors, Analyser Analyse,
                    std::optional<Report> &Result)
      : Errors(Errors), Analyse(Analyse), Result(Result) {}

  void HandleTranslationUnit(ASTContext &AST) override {
    Damage Lost(AST, Errors.all());
    Result = Analyse(AST, Lost.reachesHostCode());
    Lost.applyTo(*Result);
  }

private:
  const ParseErrors &Errors;
  Analyser Analyse;
  std::optional<Report> &Result;
};

} // namespace

llvm::Expected<Report> parse(const ParseInput &Input, Analyser Analyse) {
  ParseErrors Errors;
  std::optional<Report> Result;
  compile(Input, TU_Complete, Errors, [&](CompilerInstance &) {
    return std::make_unique<AnalysingConsumer>(Errors, Analyse, Result);
  });
  if (Result)
    return std::move(*Result);
  std::vector<ParseError> All = Errors.all();
  return llvm::createStringError(
      "cannot parse the file" +
      (All.empty() ? "" : ": " + All.front().Message));
}

} // namespace cudamem
