#include "runtime-verify/Verify.h"

#include "runtime-verify/Bundle.h"
#include "runtime-verify/Results.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace cudamem {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error readResults(Report &R, const Plan &P, llvm::StringRef Where) {
  llvm::SmallString<256> Path(Where);
  if (fs::is_directory(Path))
    llvm::sys::path::append(Path, ResultsFile);
  auto Text = llvm::MemoryBuffer::getFile(Path);
  if (!Text)
    return llvm::createFileError(Path, Text.getError());
  if (llvm::Error Failure = applyResults(R, P, (*Text)->getBuffer().str()))
    return llvm::createFileError(Path, std::move(Failure));
  return llvm::Error::success();
}

} // namespace

llvm::Error verify(Report &R, const VerifyOptions &Options) {
  if (R.Findings.empty())
    return llvm::Error::success();
  llvm::SmallString<256> Folder;
  if (std::error_code Failure =
          fs::createUniqueDirectory("cudamem-verify", Folder))
    return llvm::createStringError("cannot make a temporary folder: " +
                                   Failure.message());
  // NOLINTNEXTLINE(bugprone-unused-return-value): the verdicts matter more.
  llvm::scope_exit Remove([&] { (void)fs::remove_directories(Folder); });
  Plan P = makePlan(R, Options);
  if (llvm::Error Failure = writePlan(P, Folder))
    return Failure;
  if (llvm::Error Failure = runBundle(Folder, Options.CudaPath))
    return Failure;
  return readResults(R, P, Folder);
}

llvm::Error writeBundle(const Report &R, const VerifyOptions &Options,
                        llvm::StringRef Folder) {
  return writePlan(makePlan(R, Options), Folder);
}

llvm::Error mergeResults(Report &R, llvm::StringRef Path) {
  return readResults(R, makePlan(R, {}), Path);
}

} // namespace cudamem
