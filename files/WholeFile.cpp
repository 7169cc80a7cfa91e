#include "files/WholeFile.h"

#include "files/Paths.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cudamem {
namespace {

namespace fs = llvm::sys::fs;

std::error_code send(llvm::raw_fd_ostream &Out, llvm::StringRef Contents) {
  Out << Contents;
  Out.flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure;
}

std::error_code writeToDevice(llvm::StringRef Path, llvm::StringRef Contents) {
  std::error_code Failure;
  llvm::raw_fd_ostream Out(Path, Failure);
  return Failure ? Failure : send(Out, Contents);
}

std::error_code fill(int Descriptor, llvm::StringRef Contents,
                     const fs::file_status &Old) {
  llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  if (std::error_code Failure = send(Out, Contents))
    return Failure;
  if (fsync(Descriptor) != 0)
    return llvm::errnoAsErrorCode();
  if (!fs::exists(Old))
    return {};
  // Only root may give a file away, and only root needs to.
  std::ignore =
      fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup());
  return fs::setPermissions(Descriptor, Old.permissions());
}

// llvm::writeToOutput would put a half-written file in place on a full disk.
std::error_code replace(llvm::StringRef Path, llvm::StringRef Contents) {
  fs::file_status Old;
  if (!fs::status(Path, Old) && !fs::is_regular_file(Old))
    return writeToDevice(Path, Contents);
  if (fs::exists(Old))
    if (std::error_code Denied = fs::access(Path, fs::AccessMode::Write))
      return Denied;
  std::string Target = realPath(Path);
  auto Temporary = fs::TempFile::create(llvm::sys::path::parent_path(Target) +
                                        "/.cudamem-lint-%%%%%%%%");
  if (!Temporary)
    return llvm::errorToErrorCode(Temporary.takeError());
  if (std::error_code Failure = fill(Temporary->FD, Contents, Old)) {
    llvm::consumeError(Temporary->discard());
    return Failure;
  }
  return llvm::errorToErrorCode(Temporary->keep(Target));
}

/// A descriptor that holds the lock on \p Path until it is closed. LLVM's locks
/// end when any descriptor of the file is closed, as reading it does.
llvm::ErrorOr<int> lock(const std::string &Path) {
  while (true) {
    int Descriptor = open(Path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC,
                          fs::all_read | fs::all_write);
    if (Descriptor < 0)
      return llvm::errnoAsErrorCode();
    // Some file systems have no locks, and one writer must still get through.
    llvm::sys::RetryAfterSignal(-1, flock, Descriptor, LOCK_EX);
    // The holder before us may have put another file in its place.
    fs::file_status Held, Named;
    if (fs::status(Descriptor, Held) || fs::status(Path, Named) ||
        fs::equivalent(Held, Named))
      return Descriptor;
    close(Descriptor);
  }
}

llvm::Error cannotWrite(llvm::StringRef Path, std::error_code Failure) {
  return llvm::createStringError(
      "cannot write " +
      (Path == "-" ? "to standard output" : "'" + Path.str() + "'") + ": " +
      Failure.message());
}

} // namespace

bool isStream(llvm::StringRef Path) {
  fs::file_status Info;
  return Path == "-" || (!fs::status(Path, Info) && fs::is_other(Info));
}

llvm::Expected<std::string> readWholeFile(llvm::StringRef Path) {
  auto Buffer = llvm::MemoryBuffer::getFileOrSTDIN(Path);
  if (!Buffer)
    return llvm::createStringError("cannot read '" + Path +
                                   "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

llvm::Error writeWholeFile(llvm::StringRef Path, llvm::StringRef Contents) {
  std::error_code Failure =
      Path == "-" ? send(llvm::outs(), Contents) : replace(Path, Contents);
  return Failure ? cannotWrite(Path, Failure) : llvm::Error::success();
}

llvm::Error updateWholeFile(
    llvm::StringRef Path,
    llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef)> Update) {
  auto Write = [&](llvm::StringRef Old) {
    auto New = Update(Old);
    return New ? writeWholeFile(Path, *New) : New.takeError();
  };
  if (isStream(Path))
    return Write("");
  llvm::ErrorOr<int> Held = lock(Path.str());
  if (!Held)
    return cannotWrite(Path, Held.getError());
  llvm::scope_exit Unlock([&] { close(*Held); });
  auto Old = readWholeFile(Path);
  return Old ? Write(*Old) : Old.takeError();
}

} // namespace cudamem
