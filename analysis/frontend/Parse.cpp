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

class EndWatcher : public ASTConsumer {
public:
  explicit EndWatcher(ASTContext *&Finished) : Finished(Finished) {}
  void HandleTranslationUnit(ASTContext &AST) override { Finished = &AST; }

private:
  ASTContext *&Finished;
};

} // namespace

class OpenUnit::Side {
public:
  explicit Side(const ParseInput &Input);
  llvm::Error failure() const;

  /// Null unless the parse came to its end.
  ASTContext *AST = nullptr;
  ParseErrors Errors;
  Choices Made;
  Compilation Run;
  std::optional<Damage> Lost;
  std::optional<OtherBuilds> Others;
};

OpenUnit::Side::Side(const ParseInput &Input)
    : Made(choicesOf(Input.Start.Layers)),
      Run(Input, TU_Complete, Errors, [&](CompilerInstance &Compiler) {
        recordChoices(Compiler.getPreprocessor(), Made);
        recordTargetUses(Compiler.getPreprocessor(), Made.Target.Macros,
                         Made.Target);
        return std::make_unique<EndWatcher>(AST);
      }) {
  if (!AST)
    return;
  AST->setTraversalScope(userDeclarations(Run.compiler(), Input.Start.Layers));
  Lost.emplace(*AST, Errors.all(), Input.OptionalHeaders);
  Others.emplace(*AST, Run.compiler().getPreprocessor(), Made,
                 !Errors.all().empty());
}

llvm::Error OpenUnit::Side::failure() const {
  if (AST)
    return llvm::Error::success();
  std::vector<ParseError> All = Errors.all();
  return llvm::createStringError(
      "cannot parse the file" +
      (All.empty() ? "" : ": " + All.front().Message));
}

OpenUnit::OpenUnit() = default;
OpenUnit::~OpenUnit() = default;

llvm::Expected<std::unique_ptr<OpenUnit>>
OpenUnit::open(const ParseInput &Input) {
  std::unique_ptr<OpenUnit> Made(new OpenUnit);
  Side &Device = *(Made->Device = std::make_unique<Side>(Input));
  if (llvm::Error Failure = Device.failure())
    return Failure;
  if (hostViewDiffers(*Device.AST, Device.Made)) {
    ParseSetup ForHost = Input.Setup.forHost();
    ParseInput Again{
        ForHost, Input.Files,     Input.Path,    Input.Text,
        {},      Input.Cancelled, Input.MayLeak, Input.OptionalHeaders,
        nullptr, Input.IsLinked};
    if (Input.PrepareHostSide)
      Input.PrepareHostSide(Again);
    Made->Host = std::make_unique<Side>(Again);
    if (llvm::Error Failure = Made->Host->failure())
      return Failure;
  }
  Side &Host = Made->Host ? *Made->Host : Device;
  Made->Parsed.emplace(ParsedUnit{*Device.AST, *Host.AST, Host.Lost->hostLoss(),
                                  *Device.Others});
  return Made;
}

void OpenUnit::amend(Report &Result) const {
  if (Host)
    Host->Lost->applyTo(Result);
  Device->Lost->applyTo(Result);
  noteInactiveCode(*Device->AST, Device->Made.Untaken, Result);
}

llvm::Expected<Report> parse(const ParseInput &Input, Analyser Analyse) {
  llvm::Expected<std::unique_ptr<OpenUnit>> Opened = OpenUnit::open(Input);
  if (!Opened)
    return Opened.takeError();
  Report Result = Analyse((*Opened)->parsed());
  (*Opened)->amend(Result);
  return Result;
}

} // namespace cudamem
