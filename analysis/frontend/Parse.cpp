#include "analysis/frontend/Parse.h"

#include "analysis/frontend/Compilation.h"
#include "analysis/frontend/Damage.h"
#include "analysis/frontend/HostView.h"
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

using SideAnalyser = llvm::function_ref<llvm::Expected<Report>(
    ASTContext &, bool HostCodeLost, const Choices &, OtherBuilds &)>;

llvm::Expected<Report> parseSide(const ParseInput &Input,
                                 SideAnalyser Analyse) {
  ParseErrors Errors;
  std::optional<llvm::Expected<Report>> Result;
  Choices Made = choicesOf(Input.Start.Layers);
  compile(Input, TU_Complete, Errors, [&](CompilerInstance &Compiler) {
    Preprocessor &PP = Compiler.getPreprocessor();
    recordChoices(PP, Made);
    recordTargetUses(PP, Made.Target.Macros, Made.Target);
    return std::make_unique<CallingConsumer>([&](ASTContext &AST) {
      AST.setTraversalScope(userDeclarations(Compiler, Input.Start.Layers));
      Damage Lost(AST, Errors.all(), Input.OptionalHeaders);
      OtherBuilds Others(AST, PP, Made, !Errors.all().empty());
      Result.emplace(Analyse(AST, Lost.reachesHostCode(), Made, Others));
      if (!*Result)
        return;
      Lost.applyTo(**Result);
      if (!Input.Setup.IsForHost)
        noteInactiveCode(AST, Made.Untaken, **Result);
    });
  });
  if (Result)
    return std::move(*Result);
  std::vector<ParseError> All = Errors.all();
  return llvm::createStringError(
      "cannot parse the file" +
      (All.empty() ? "" : ": " + All.front().Message));
}

} // namespace

llvm::Expected<Report> parse(const ParseInput &Input, Analyser Analyse) {
  return parseSide(
      Input,
      [&](ASTContext &Device, bool HostCodeLost, const Choices &Made,
          OtherBuilds &Others) -> llvm::Expected<Report> {
        if (!hostViewDiffers(Device, Made))
          return Analyse({Device, Device, HostCodeLost, Others});
        ParseSetup ForHost = Input.Setup.forHost();
        ParseInput Again{
            ForHost, Input.Files,     Input.Path,    Input.Text,
            {},      Input.Cancelled, Input.MayLeak, Input.OptionalHeaders};
        if (Input.PrepareHostSide)
          Input.PrepareHostSide(Again);
        return parseSide(Again, [&](ASTContext &Host, bool IsLost,
                                    const Choices &, OtherBuilds &) {
          return Analyse({Device, Host, IsLost, Others});
        });
      });
}

} // namespace cudamem
