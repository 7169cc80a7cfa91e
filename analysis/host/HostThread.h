// The interpreter for host code. Its verdicts need proof, so whatever it cannot
// follow is taken to read and write all that it could reach.

#ifndef CUDAMEM_ANALYSIS_HOST_HOSTTHREAD_H
#define CUDAMEM_ANALYSIS_HOST_HOSTTHREAD_H

#include "analysis/host/HostContext.h"
#include "analysis/host/HostCoverage.h"

namespace cudamem {

class HostThread final : public Interpreter {
public:
  HostThread(Runtime &Cuda, HostLibrary &Library, HostCoverage &Coverage);

  /// Runs \p Entry with unknown arguments.
  void run(const clang::FunctionDecl *Entry);

private:
  Value callUnseen(Call &C) override { return Unseen.callUnseen(C); }
  Value addressOfGlobal(const clang::VarDecl *Variable) override {
    return Cuda.Variables.addressOfVariable(Variable, *this);
  }
  Value addressOfText(const clang::StringLiteral *Written) override;
  void subscripted(const clang::ArraySubscriptExpr *E, const Value &Base,
                   const Value &Index) override;
  void declareStatic(const clang::VarDecl *Variable) override;
  const clang::FunctionDecl *link(const clang::FunctionDecl *Declared) override;
  const clang::NamedDecl *identityOf(const clang::NamedDecl *D) override {
    return H.Source.Link.identityOf(D);
  }
  std::optional<Value> intercept(Call &C) override;
  void called(const Call &C, CallKind How) override {
    H.Events.emit(&HostObserver::called, C, How);
  }
  void launch(const clang::CUDAKernelCallExpr *E) override;
  Value allocate(const clang::CXXNewExpr *E, const Value &Bytes) override;
  void release(const clang::CXXDeleteExpr *E, const Value &Address) override;
  void runAssembly(const clang::GCCAsmStmt *S) override;
  void runLoop(const Loop &L) override;
  void runOther(const clang::Stmt *S) override;
  void loseTrack() override { H.Seen.HasGaps = true; }

  void runStartUp();
  /// Calls \p Function with unknown arguments.
  void enter(const clang::FunctionDecl *Function,
             const std::optional<Value> &This);
  Value runOwnCode(const clang::FunctionDecl *Definition, Call &C);
  /// Whether it could reach a buffer on the device, if it were not followed.
  bool wouldLoseBuffers(const Call &C);
  bool isTooCostly(const clang::FunctionDecl *Definition, const Call &C);
  Value parameterValue(const clang::ParmVarDecl *Parameter);

  Runtime &Cuda;
  HostCore &H;
  HostLibrary &Library;
  HostCoverage &Coverage;
  HostContext Context{Cuda, *this};
  UnseenHostCalls Unseen{Cuda, *this};
  /// Whether the run has any use for a callee in another file that is given no
  /// buffer.
  bool LinksAll = true;
  uint64_t StepsBeforeOnlyHelpers = budget::RepeatedStepsBeforeOnlyHelpers;
};

} // namespace cudamem

#endif
