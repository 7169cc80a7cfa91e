#include "runtime-verify/Bundle.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace cudamem {
namespace {

namespace fs = llvm::sys::fs;

using NamedTexts = std::vector<std::pair<llvm::StringRef, llvm::StringRef>>;

/// By their folder in the bundle.
std::map<std::string, NamedTexts> probeSources() {
  return {{".",
           {
#include "probes-script.inc"
           }},
          {"runtime-verify/probes/common",
           {
#include "probes-common.inc"
           }},
          {"runtime-verify/probes/device",
           {
#include "probes-device.inc"
           }},
          {"runtime-verify/probes/observer",
           {
#include "probes-observer.inc"
           }},
          {"runtime-verify/probes/runner",
           {
#include "probes-runner.inc"
           }}};
}

llvm::Error makeFolder(const llvm::Twine &Path) {
  std::error_code Failure = fs::create_directories(Path);
  return Failure ? llvm::createFileError(Path, Failure)
                 : llvm::Error::success();
}

llvm::Error writeText(const llvm::Twine &Where, llvm::StringRef Text) {
  std::string Path = Where.str();
  if (llvm::Error Failure = makeFolder(llvm::sys::path::parent_path(Path)))
    return Failure;
  return llvm::writeToOutput(Path, [&](llvm::raw_ostream &OS) {
    OS << Text;
    return llvm::Error::success();
  });
}

/// Removes only what an earlier bundle put there.
llvm::Error clearFolder(llvm::StringRef Folder) {
  std::error_code Missing;
  if (fs::directory_iterator(Folder, Missing) == fs::directory_iterator())
    return llvm::Error::success();
  auto Former = llvm::MemoryBuffer::getFile(Folder + "/plan.txt");
  if (!Former || !(*Former)->getBuffer().starts_with("settings timeLimit="))
    return llvm::createStringError(
        "'" + Folder +
        "' holds other files; a bundle needs a folder of its own");
  for (const char *Part : {"/sources", "/runtime-verify"})
    if (std::error_code Failure = fs::remove_directories(Folder + Part))
      return llvm::createFileError(Folder + Part, Failure);
  return llvm::errorCodeToError(fs::remove(Folder + "/" + ResultsFile));
}

} // namespace

llvm::Error writePlan(const Plan &P, llvm::StringRef Folder) {
  if (llvm::Error Failure = clearFolder(Folder))
    return Failure;
  std::string Steps = P.Settings.line();
  for (const Record &Step : llvm::make_second_range(P.Steps))
    Steps += Step.line();
  if (llvm::Error Failure = writeText(Folder + "/plan.txt", Steps))
    return Failure;
  for (const auto &[Part, Files] : probeSources())
    for (const auto &[Name, Text] : Files)
      if (llvm::Error Failure =
              writeText(Folder + "/" + Part + "/" + Name, Text))
        return Failure;
  for (const auto &[Path, Text] : P.Files)
    if (llvm::Error Failure = writeText(Folder + "/" + Path, Text))
      return Failure;
  for (const std::string &Path : P.Folders)
    if (llvm::Error Failure = makeFolder(Folder + "/" + Path))
      return Failure;
  return llvm::Error::success();
}

llvm::Error runBundle(llvm::StringRef Folder, llvm::StringRef CudaPath) {
  std::string Script = (Folder + "/run.sh").str();
  std::string Log = (Folder + "/run.log").str();
  std::string Toolkit = ("CUDA_PATH=" + CudaPath).str();
  std::vector<llvm::StringRef> Command{"env", "/bin/sh", Script};
  if (!CudaPath.empty())
    Command.insert(Command.begin() + 1, Toolkit);
  std::string Problem;
  llvm::sys::ExecuteAndWait("/usr/bin/env", Command, std::nullopt,
                            {{""}, {Log}, {Log}}, 0, 0, &Problem);
  if (fs::exists(Folder + "/" + ResultsFile))
    return llvm::Error::success();
  if (auto Output = llvm::MemoryBuffer::getFile(Log))
    Problem += (*Output)->getBuffer().rtrim().take_back(1000);
  return llvm::createStringError("the probes could not be run: " + Problem);
}

} // namespace cudamem
