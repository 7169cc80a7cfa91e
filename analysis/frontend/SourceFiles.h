// How the front end sees files: unsaved text stands in for the disk, only
// regular files of bounded size are read, and every answer is recorded so that
// a cache can tell when it would differ.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_SOURCEFILES_H
#define CUDAMEM_ANALYSIS_FRONTEND_SOURCEFILES_H

#include "files/Sources.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <map>

namespace cudamem {

constexpr uint64_t MaxSourceBytes = 64 << 20;

/// What was found at a path: one of these, or else a hash of the file.
enum Fingerprint : uint64_t { Missing, Unreadable, Present };
using Dependencies = std::map<std::string, Fingerprint>;

Fingerprint fingerprintOf(llvm::StringRef Contents);
/// Findings name a file by its real path, so a link that moves to an equal file
/// is a change too.
Fingerprint fingerprintOf(llvm::StringRef RealPath, llvm::StringRef Contents);

/// The disk, with \p Unsaved standing in for files by absolute path. Keeps a
/// reference to \p Unsaved, and is safe to share between threads.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
sourceFiles(const Overlay &Unsaved);

/// What a `RecordingFiles` over \p Files would note on reading \p Path now.
Fingerprint currentFingerprint(llvm::vfs::FileSystem &Files,
                               llvm::StringRef Path);

/// Reads a source file. The error says, in the user's terms, why it is not one.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readSource(llvm::vfs::FileSystem &Files, llvm::StringRef Path);

/// Notes what each lookup finds, and respells for Clang the files outside
/// \p LibraryDirs.
class RecordingFiles : public llvm::vfs::ProxyFileSystem {
public:
  RecordingFiles(llvm::IntrusiveRefCntPtr<FileSystem> Files,
                 std::vector<std::string> LibraryDirs)
      : ProxyFileSystem(std::move(Files)), LibraryDirs(std::move(LibraryDirs)) {
  }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  /// Adds what was found on other occasions.
  void note(const Dependencies &Found);

  Dependencies Seen;

private:
  void note(const std::string &Path, Fingerprint Found);

  std::vector<std::string> LibraryDirs;
};

} // namespace cudamem

#endif
