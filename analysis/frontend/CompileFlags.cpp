#include "analysis/frontend/CompileFlags.h"

#include "analysis/frontend/ResponseFiles.h"
#include "files/Paths.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace cudamem {
namespace {

enum class Meaning {
  Include,
  Quote,
  System,
  Force,
  Define,
  Undefine,
  Standard,
  Targets,
  Language,
  HostFlags,
  Ignored
};

struct ValueFlag {
  llvm::StringLiteral Name;
  Meaning Means;
  /// The value may follow the name directly, as in `-Ipath`.
  bool Joins = false;
};

/// Flags that take a value, as the next argument or after `=`. Ignored ones are
/// listed when their value could be mistaken for a flag.
constexpr ValueFlag ValueFlags[] = {
    {"-I", Meaning::Include, true},
    {"--include-path", Meaning::Include},
    {"--include-directory", Meaning::Include},
    {"-iquote", Meaning::Quote, true},
    {"-isystem", Meaning::System, true},
    {"--system-include", Meaning::System},
    {"-idirafter", Meaning::System, true},
    {"-include", Meaning::Force},
    {"--include", Meaning::Force},
    {"--pre-include", Meaning::Force},
    {"-D", Meaning::Define, true},
    {"--define-macro", Meaning::Define},
    {"-U", Meaning::Undefine, true},
    {"--undefine-macro", Meaning::Undefine},
    {"-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"-arch", Meaning::Targets},
    {"--gpu-architecture", Meaning::Targets},
    {"-code", Meaning::Targets},
    {"--gpu-code", Meaning::Targets},
    {"-gencode", Meaning::Targets},
    {"--generate-code", Meaning::Targets},
    {"--cuda-gpu-arch", Meaning::Targets},
    {"--offload-arch", Meaning::Targets},
    {"-x", Meaning::Language, true},
    {"--x", Meaning::Language},
    {"-Xcompiler", Meaning::HostFlags},
    {"--compiler-options", Meaning::HostFlags},
    {"-Xclang", Meaning::Ignored},
    {"-Xcudafe", Meaning::Ignored},
    {"-Xlinker", Meaning::Ignored},
    {"-Xnvlink", Meaning::Ignored},
    {"-Xptxas", Meaning::Ignored},
    {"--ptxas-options", Meaning::Ignored},
};

/// Takes one flag off \p Arguments, with its value.
std::pair<Meaning, StringRef> takeFlag(llvm::ArrayRef<std::string> &Arguments) {
  StringRef Argument = Arguments.consume_front();
  for (const ValueFlag &Flag : ValueFlags) {
    StringRef Value = Argument;
    if (!Value.consume_front(Flag.Name))
      continue;
    if (Value.empty() && !Arguments.empty())
      return {Flag.Means, Arguments.consume_front()};
    if (Value.consume_front("=") || Flag.Joins)
      return {Flag.Means, Value};
  }
  return {Meaning::Ignored, ""};
}

bool isCuda(StringRef Language) {
  return Language == "cu" || Language == "cuda";
}

/// Splits one of nvcc's lists, in which `\,` is a comma.
std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  while (!List.empty()) {
    if (List.consume_front("\\,")) {
      Items.back() += ',';
    } else if (List.consume_front(",")) {
      Items.emplace_back();
    } else {
      Items.back() += List.front();
      List = List.drop_front();
    }
  }
  std::erase(Items, "");
  return Items;
}

class FlagReader {
public:
  FlagReader(CompileFlags &Flags, StringRef Directory,
             llvm::vfs::FileSystem &Files)
      : Flags(Flags), Directory(Directory), Files(Files) {}

  void read(llvm::ArrayRef<std::string> Arguments) {
    while (!Arguments.empty()) {
      readSwitch(Arguments.front());
      auto [Means, Value] = takeFlag(Arguments);
      readValue(Means, Value);
    }
  }

private:
  void readSwitch(StringRef Name) {
    if (!Name.consume_front("--") && !Name.consume_front("-"))
      return;
    if (Name == "fopenmp" || Name.starts_with("fopenmp="))
      Flags.OpenMP = true;
    else if (Name == "funsigned-char" || Name == "fsigned-char")
      Flags.UnsignedChar = Name == "funsigned-char";
    else if (Name == "extended-lambda" || Name == "expt-extended-lambda")
      Flags.ExtendedLambda = true;
    else if (Name == "G" || Name == "device-debug")
      readMacros("__CUDACC_DEBUG__");
    else if (Name == "dc" || Name == "device-c" || Name == "rdc=true" ||
             Name == "relocatable-device-code=true")
      readMacros("__CUDACC_RDC__");
  }

  void readValue(Meaning Means, StringRef Value) {
    switch (Means) {
    case Meaning::Include:
      return readDirs(Value, Flags.IncludeDirs);
    case Meaning::Quote:
      return readDirs(Value, Flags.QuoteDirs);
    case Meaning::System:
      return readDirs(Value, Flags.SystemDirs);
    case Meaning::Force:
      for (const std::string &Name : paths(Value)) {
        std::string Path = absoluteIn(Directory, Name);
        Flags.ForcedIncludes.push_back(Files.exists(Path) ? Path : Name);
      }
      return;
    case Meaning::Define:
      return readMacros(Value);
    case Meaning::Undefine:
      for (const std::string &Name : splitList(Value))
        if (clang::isValidAsciiIdentifier(Name))
          Flags.Macros.push_back({Name, std::nullopt});
      return;
    case Meaning::Standard:
      return readStandard(Value);
    case Meaning::Targets:
      return readTargets(Value);
    case Meaning::Language:
      Flags.IsCuda = isCuda(Value);
      return;
    case Meaning::HostFlags:
      if (!std::exchange(InHostFlags, true)) {
        for (const std::string &Item : splitList(Value))
          read(splitCommand(Item));
        InHostFlags = false;
      }
      return;
    case Meaning::Ignored:
      return;
    }
  }

  /// nvcc splits at commas where Clang does not.
  std::vector<std::string> paths(StringRef Value) {
    if (Value.contains(',') && Files.exists(absoluteIn(Directory, Value)))
      return {Value.str()};
    return splitList(Value);
  }

  void readDirs(StringRef Value, std::vector<std::string> &Dirs) {
    for (const std::string &Name : paths(Value))
      if (std::string Dir = absoluteIn(Directory, Name);
          !llvm::is_contained(Dirs, Dir))
        Dirs.push_back(Dir);
  }

  /// `A=1,B` is two macros, but `LIST=1,2` and `F(a,b)=a` are one each.
  void readMacros(StringRef Value) {
    std::vector<std::string> Items = splitList(Value);
    if (!llvm::all_of(Items, [](StringRef Item) {
          return clang::isValidAsciiIdentifier(Item.split('=').first);
        }))
      Items = {llvm::join(Items, ",")};
    for (StringRef Item : Items) {
      Item = Item.take_until([](char C) { return C == '\n' || C == '\r'; });
      auto [Name, Text] = Item.split('=');
      if (clang::isValidAsciiIdentifier(Name.split('(').first))
        Flags.Macros.push_back(
            {Name.str(), Item.contains('=') ? Text.str() : "1"});
    }
  }

  void readStandard(StringRef Value) {
    // The toolkit's headers need C++11.
    constexpr std::pair<llvm::StringLiteral, unsigned> Years[] = {
        {"98", 11}, {"03", 11}, {"0x", 11}, {"11", 11}, {"1y", 14},
        {"14", 14}, {"1z", 17}, {"17", 17}, {"2a", 20}, {"20", 20},
        {"2b", 23}, {"23", 23}, {"2c", 26}, {"26", 26}};
    for (auto [Name, Year] : Years)
      if (Value.split("++").second == Name)
        Flags.Standard = Year;
  }

  /// Picks the targets out of text such as `arch=compute_86,code=[sm_86]`.
  void readTargets(StringRef Value) {
    constexpr unsigned OldestEver = 10;
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Value, Words, "=,[]\"'\\ ");
    for (StringRef Word : Words) {
      auto [Kind, Number] = Word.split('_');
      if (Kind != "sm" && Kind != "compute" && Kind != "lto")
        continue;
      Target Oldest = knownTargets().front();
      unsigned Capability = 0;
      if (std::optional<Target> Known = parseTarget(Number))
        Flags.Targets.push_back(*Known);
      else if (!Number.getAsInteger(10, Capability) &&
               Capability >= OldestEver && Capability < Oldest.Capability)
        Flags.Targets.push_back(Oldest);
      else
        Flags.UnknownTargets.push_back(Word.str());
    }
  }

  CompileFlags &Flags;
  StringRef Directory;
  llvm::vfs::FileSystem &Files;
  bool InHostFlags = false;
};

std::string escapeCommas(StringRef Text) {
  return llvm::join(llvm::split(Text, ','), "\\,");
}

} // namespace

llvm::Error CompileFlags::add(llvm::ArrayRef<std::string> Arguments,
                              StringRef Directory,
                              llvm::vfs::FileSystem &Files) {
  auto Expanded = expandResponseFiles(Arguments, Directory, Files);
  if (!Expanded)
    return Expanded.takeError();
  auto Earlier =
      std::pair(std::exchange(Targets, {}), std::exchange(UnknownTargets, {}));
  FlagReader(*this, Directory, Files).read(*Expanded);
  if (Targets.empty() && UnknownTargets.empty())
    std::tie(Targets, UnknownTargets) = Earlier;
  llvm::sort(Targets);
  Targets.erase(llvm::unique(Targets), Targets.end());
  return llvm::Error::success();
}

std::vector<std::string> CompileFlags::forNvcc() const {
  std::vector<std::string> Out;
  for (const std::string &Dir :
       llvm::concat<const std::string>(QuoteDirs, IncludeDirs, FoundDirs))
    Out.push_back("-I" + escapeCommas(Dir));
  for (const std::string &Dir : SystemDirs)
    Out.push_back("-isystem=" + escapeCommas(Dir));

  for (const std::string &File : ForcedIncludes)
    Out.push_back("-include=" + escapeCommas(File));
  for (const auto &[Name, Value] : Macros) {
    if (Name == "__CUDACC_RDC__")
      Out.emplace_back("-rdc=true");
    else
      Out.push_back(Value ? "-D" + escapeCommas(Name + "=" + *Value)
                          : "-U" + Name);
  }
  if (Standard)
    Out.push_back("-std=c++" + std::to_string(Standard));
  if (ExtendedLambda)
    Out.emplace_back("--extended-lambda");
  if (OpenMP)
    Out.emplace_back("-Xcompiler=-fopenmp");
  if (UnsignedChar)
    Out.emplace_back("-Xcompiler=-funsigned-char");
  return Out;
}

std::vector<std::string> splitCommand(StringRef Command) {
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Saver(Arena);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Command, Saver, Words);
  return {Words.begin(), Words.end()};
}

bool namesCudaLanguage(llvm::ArrayRef<std::string> Arguments) {
  while (!Arguments.empty())
    if (auto [Means, Value] = takeFlag(Arguments);
        Means == Meaning::Language && isCuda(Value))
      return true;
  return false;
}

} // namespace cudamem
