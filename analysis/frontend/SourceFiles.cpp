#include "analysis/frontend/SourceFiles.h"

#include "analysis/frontend/Respell.h"
#include "files/Paths.h"
#include "files/Text.h"
#include "llvm/Support/xxhash.h"

using llvm::ErrorOr;
using llvm::MemoryBuffer;
using llvm::StringRef;
using llvm::Twine;
namespace vfs = llvm::vfs;

namespace cudamem {
namespace {

class LoadedFile : public vfs::File {
public:
  LoadedFile(const vfs::Status &Info, std::unique_ptr<MemoryBuffer> Text)
      : Info(vfs::Status::copyWithNewSize(Info, Text->getBufferSize())),
        Text(std::move(Text)) {}

  ErrorOr<vfs::Status> status() override { return Info; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool,
                                                   bool) override {
    if (!Text)
      return std::errc::bad_file_descriptor;
    return std::move(Text);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Info;
  std::unique_ptr<MemoryBuffer> Text;
};

class SourceFiles : public vfs::ProxyFileSystem {
public:
  explicit SourceFiles(const Overlay &Texts)
      : ProxyFileSystem(vfs::getRealFileSystem()) {
    for (const auto &[Path, Text] : Texts) {
      ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(Path);
      Unsaved.push_back({vfs::Status(Path,
                                     OnDisk ? OnDisk->getUniqueID()
                                            : vfs::getNextVirtualUniqueID(),
                                     {}, 0, 0, Text.size(),
                                     llvm::sys::fs::file_type::regular_file,
                                     llvm::sys::fs::all_read),
                         Text});
    }
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(Path);
    // A file has many spellings, but one identity.
    for (const UnsavedFile &File : Unsaved)
      if (OnDisk ? OnDisk->equivalent(File.Info)
                 : File.Info.getName() == Path.str())
        return vfs::Status::copyWithNewName(File.Info, Path);
    return OnDisk;
  }

  bool exists(const Twine &Path) override { return bool(status(Path)); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    // Opening a pipe would block, and a device may never end.
    ErrorOr<vfs::Status> Info = status(Path);
    if (!Info)
      return Info.getError();
    if (!Info->isRegularFile())
      return Info->isDirectory() ? std::errc::is_a_directory
                                 : std::errc::not_supported;
    if (Info->getSize() > MaxSourceBytes)
      return std::errc::file_too_large;
    for (const UnsavedFile &File : Unsaved)
      if (Info->equivalent(File.Info))
        return std::make_unique<LoadedFile>(
            *Info, MemoryBuffer::getMemBufferCopy(File.Text, Path));
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  struct UnsavedFile {
    vfs::Status Info;
    StringRef Text;
  };
  std::vector<UnsavedFile> Unsaved;
};

/// Copies the file, since a mapping would change if the file did.
ErrorOr<std::unique_ptr<MemoryBuffer>> load(vfs::FileSystem &Files,
                                            const Twine &Path) {
  return Files.getBufferForFile(Path, -1, /*RequiresNullTerminator=*/true,
                                /*IsVolatile=*/true);
}

Fingerprint fingerprintOf(const ErrorOr<std::unique_ptr<MemoryBuffer>> &Text) {
  if (Text)
    return cudamem::fingerprintOf((*Text)->getBuffer());
  return Text.getError() == std::errc::no_such_file_or_directory ||
                 Text.getError() == std::errc::not_a_directory
             ? Missing
             : Unreadable;
}

} // namespace

Fingerprint fingerprintOf(StringRef Contents) {
  return Fingerprint(
      std::max<uint64_t>(llvm::xxh3_64bits(Contents), Present + 1));
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> sourceFiles(const Overlay &Unsaved) {
  return llvm::makeIntrusiveRefCnt<SourceFiles>(Unsaved);
}

Fingerprint currentFingerprint(vfs::FileSystem &Files, StringRef Path) {
  return fingerprintOf(load(Files, Path));
}

llvm::Expected<std::unique_ptr<MemoryBuffer>> readSource(vfs::FileSystem &Files,
                                                         StringRef Path) {
  auto Text = load(Files, Path);
  if (Text.getError() == std::errc::file_too_large)
    return llvm::createStringError("the file is over the limit of " +
                                   Twine(MaxSourceBytes >> 20) + " MiB");
  if (Text.getError() == std::errc::not_supported)
    return llvm::createStringError("not a regular file");
  if (!Text)
    return llvm::createStringError("cannot read the file: " +
                                   Text.getError().message());
  StringRef Bytes = (*Text)->getBuffer();
  if (llvm::Error Failure = savedText(Bytes).takeError())
    return Failure;
  if (Bytes.contains('\0'))
    return llvm::createStringError("the file holds null bytes, so it is binary "
                                   "or UTF-16; save source as UTF-8");
  return std::move(*Text);
}

void RecordingFiles::note(const std::string &Path, Fingerprint Found) {
  Fingerprint &Noted = Seen.try_emplace(Path, Found).first->second;
  if (Noted == Present)
    Noted = Found;
  else if (Found != Present && Found != Noted)
    Noted = fingerprintOf(Path); // It changed under us: let no state match.
}

void RecordingFiles::note(const Dependencies &Found) {
  for (const auto &[Path, State] : Found)
    note(Path, State);
}

ErrorOr<vfs::Status> RecordingFiles::status(const Twine &Path) {
  ErrorOr<vfs::Status> Info = ProxyFileSystem::status(Path);
  // A folder matters only through what is looked up in it.
  if (!Info || !Info->isDirectory())
    Seen.try_emplace(Path.str(), Info ? Present : Missing);
  return Info;
}

ErrorOr<std::unique_ptr<vfs::File>>
RecordingFiles::openFileForRead(const Twine &Path) {
  std::string Name = Path.str();
  auto Text = load(getUnderlyingFS(), Name);
  note(Name, fingerprintOf(Text));
  if (!Text)
    return Text.getError();
  ErrorOr<vfs::Status> Info = ProxyFileSystem::status(Name);
  if (!Info)
    return Info.getError();
  if (llvm::any_of(LibraryDirs,
                   [&](StringRef Dir) { return isWithin(Name, Dir); }))
    return std::make_unique<LoadedFile>(*Info, std::move(*Text));
  StringRef Bytes = (*Text)->getBuffer();
  auto Copy =
      llvm::WritableMemoryBuffer::getNewUninitMemBuffer(Bytes.size(), Name);
  llvm::copy(Bytes, Copy->getBufferStart());
  respellForClang(Copy->getBuffer());
  return std::make_unique<LoadedFile>(*Info, std::move(Copy));
}

} // namespace cudamem
