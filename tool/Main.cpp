#include "Version.h"
#include "checks/Registry.h"
#include "files/WholeFile.h"
#include "tool/driver/Lint.h"
#include "tool/lsp/Server.h"
#include "tool/output/Text.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"

#include <csignal>

using namespace cudamem;

namespace {

void listChecks(llvm::raw_ostream &OS) {
  size_t Width = 0;
  for (const CheckInfo &Check : allChecks())
    Width = std::max(Width, Check.Name.size());
  for (const CheckInfo &Check : allChecks())
    OS << llvm::left_justify(Check.Name, Width + 2) << Check.summary() << '\n';
}

llvm::Expected<ExitStatus> run(llvm::ArrayRef<const char *> Arguments) {
  auto Line = parseCommandLine(Arguments);
  if (!Line)
    return Line.takeError();
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  switch (Line->Wanted) {
  case Task::Lint:
    return lint(*Line);
  case Task::Serve:
    return serve(*Line, stdin, llvm::outs()) ? Clean : FoundFaults;
  case Task::ListChecks:
    listChecks(OS);
    break;
  case Task::Explain:
    for (llvm::StringRef Name : llvm::cantFail(checksMatching(Line->Explained)))
      OS << findCheck(Name)->page();
    break;
  case Task::Help:
    writeHelp(OS);
    break;
  case Task::Version:
    OS << "cudamem-lint " CUDAMEM_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
    break;
  }
  if (llvm::Error Failure = writeWholeFile("-", Text))
    return Failure;
  return Clean;
}

} // namespace

int main(int Count, const char **Arguments) {
  // A write past the file size limit then fails like any other. Ignoring the
  // signal would not last, since LLVM installs a handler for it.
  sigset_t Blocked;
  sigemptyset(&Blocked);
  sigaddset(&Blocked, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &Blocked, nullptr);

  llvm::Expected<ExitStatus> Status = run({Arguments + 1, Arguments + Count});
  if (!Status)
    llvm::errs() << "cudamem-lint: error: "
                 << printable(llvm::toString(Status.takeError())) << '\n';
  // A log that cannot be written must not change the status.
  llvm::errs().clear_error();
  return Status ? *Status : Trouble;
}
