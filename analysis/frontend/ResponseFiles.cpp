#include "analysis/frontend/ResponseFiles.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

using llvm::StringRef;

namespace cudamem {
namespace {

using Words = llvm::SmallVectorImpl<const char *>;

/// Appends \p In to \p Out, with nvcc's response files spelled as LLVM's.
void respell(llvm::ArrayRef<const char *> In, llvm::StringSaver &Saver,
             Words &Out) {
  while (!In.empty()) {
    const char *Word = In.consume_front();
    auto [Name, List] = StringRef(Word).split('=');
    if (Name != "--options-file" && Name != "-optf") {
      Out.push_back(Word);
      continue;
    }
    if (List.empty() && !In.empty())
      List = In.consume_front();
    for (StringRef File : llvm::split(List, ','))
      Out.push_back(Saver.save("@" + File).begin());
  }
}

void tokenize(StringRef Text, llvm::StringSaver &Saver, Words &Out, bool) {
  llvm::SmallVector<const char *> Raw;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Raw);
  respell(Raw, Saver, Out);
}

/// Stops files that name each other many times over from multiplying.
class CountingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    constexpr unsigned MaxResponseFiles = 1000;
    if (++Opened > MaxResponseFiles)
      return std::errc::argument_list_too_long;
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  unsigned Opened = 0;
};

} // namespace

llvm::Expected<std::vector<std::string>>
expandResponseFiles(llvm::ArrayRef<std::string> Arguments, StringRef Directory,
                    llvm::vfs::FileSystem &Files) {
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Saver(Arena);
  llvm::SmallVector<const char *> All;
  respell(llvm::map_to_vector(Arguments,
                              [](const std::string &A) { return A.c_str(); }),
          Saver, All);
  CountingFileSystem Counted(&Files);
  if (llvm::Error Failure =
          llvm::cl::ExpansionContext(Arena, tokenize, &Counted)
              .setCurrentDir(Directory)
              .expandResponseFiles(All))
    return llvm::createStringError("cannot use a response file: " +
                                   toString(std::move(Failure)));
  // LLVM leaves the name of a missing file in place.
  for (StringRef Word : All)
    if (Word.consume_front("@"))
      return llvm::createStringError("response file '" + Word +
                                     "' not found in '" + Directory + "'");
  return std::vector<std::string>(All.begin(), All.end());
}

} // namespace cudamem
