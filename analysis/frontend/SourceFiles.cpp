#include "analysis/frontend/SourceFiles.h"

#include "analysis/frontend/Respell.h"
#include "files/Paths.h"
#include "files/Text.h"
#include "llvm/Support/xxhash.h"

using llvm::ErrorOr;
using llvm::MemoryBuffer;
using llvm::StringRef;
using llvm::Twine;
namespace fs = llvm::sys::fs;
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
      Unsaved.push_back({statusOf(Path,
                                  OnDisk ? OnDisk->getUniqueID()
                                         : vfs::getNextVirtualUniqueID(),
                                  Text.size(), fs::file_type::regular_file),
                         Text});
      if (!OnDisk)
        addAbsent(Unsaved.back().Info);
    }
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    std::string Name = reachable(Path);
    if (auto Known = Absent.find(Name); Known != Absent.end())
      return vfs::Status::copyWithNewName(Known->second, Path);
    ErrorOr<vfs::Status> OnDisk = ProxyFileSystem::status(Name);
    if (!OnDisk)
      return OnDisk;
    const UnsavedFile *File = unsaved(*OnDisk);
    return vfs::Status::copyWithNewName(File ? File->Info : *OnDisk, Path);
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
    if (const UnsavedFile *File = unsaved(*Info))
      return std::make_unique<LoadedFile>(
          File->Info, MemoryBuffer::getMemBufferCopy(File->Text, Path));
    return ProxyFileSystem::openFileForRead(reachable(Path));
  }

private:
  struct UnsavedFile {
    vfs::Status Info;
    StringRef Text;
  };

  static vfs::Status statusOf(StringRef Path, fs::UniqueID Identity,
                              uint64_t Size, fs::file_type Type) {
    return {Path, Identity, {}, 0, 0, Size, Type, fs::all_read};
  }

  void addAbsent(const vfs::Status &File) {
    Absent[File.getName()] = File;
    for (StringRef Dir = llvm::sys::path::parent_path(File.getName());
         !Dir.empty() && !fs::exists(Dir);
         Dir = llvm::sys::path::parent_path(Dir))
      Absent[Dir] = statusOf(Dir, vfs::getNextVirtualUniqueID(), 0,
                             fs::file_type::directory_file);
  }

  /// The system cannot follow a path through what is not on the disk.
  std::string reachable(const Twine &Path) const {
    return Absent.empty() || fs::exists(Path) ? Path.str()
                                              : realPath(Path.str());
  }

  /// A file has many spellings, but one identity.
  const UnsavedFile *unsaved(const vfs::Status &Info) const {
    auto Found = llvm::find_if(Unsaved, [&](const UnsavedFile &File) {
      return Info.equivalent(File.Info);
    });
    return Found == Unsaved.end() ? nullptr : &*Found;
  }

  std::vector<UnsavedFile> Unsaved;
  /// The unsaved files that the disk lacks, and their folders that it lacks.
  llvm::StringMap<vfs::Status> Absent;
};

struct Loaded {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text;
  std::string RealPath;

  Fingerprint fingerprint() const {
    if (Text)
      return fingerprintOf(RealPath, (*Text)->getBuffer());
    return Text.getError() == std::errc::no_such_file_or_directory ||
                   Text.getError() == std::errc::not_a_directory
               ? Missing
               : Unreadable;
  }
};

/// Copies the file, since a mapping would change if the file did.
Loaded load(vfs::FileSystem &Files, const Twine &Path) {
  auto File = Files.openFileForRead(Path);
  if (!File)
    return {File.getError()};
  // An open file knows its real path.
  ErrorOr<std::string> Name = (*File)->getName();
  return {(*File)->getBuffer(Path, -1, /*RequiresNullTerminator=*/true,
                             /*IsVolatile=*/true),
          Name ? std::move(*Name) : Path.str()};
}

} // namespace

Fingerprint fingerprintOf(StringRef Contents) {
  return Fingerprint(
      std::max<uint64_t>(llvm::xxh3_64bits(Contents), Present + 1));
}

Fingerprint fingerprintOf(StringRef RealPath, StringRef Contents) {
  return fingerprintOf((Twine(llvm::xxh3_64bits(Contents)) + RealPath).str());
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> sourceFiles(const Overlay &Unsaved) {
  return llvm::makeIntrusiveRefCnt<SourceFiles>(Unsaved);
}

Fingerprint currentFingerprint(vfs::FileSystem &Files, StringRef Path) {
  return load(Files, Path).fingerprint();
}

llvm::Expected<std::unique_ptr<MemoryBuffer>> readSource(vfs::FileSystem &Files,
                                                         StringRef Path) {
  auto Text = load(Files, Path).Text;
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
  Loaded File = load(getUnderlyingFS(), Name);
  note(Name, File.fingerprint());
  auto &Text = File.Text;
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
