#include "analysis/frontend/FlagReader.h"

#include "analysis/frontend/HostCompiler.h"
#include "files/Paths.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"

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
  Arch,
  Code,
  TargetPair,
  Offload,
  Relocatable,
  DeviceOptimized,
  DefaultStream,
  HostProgram,
  HostLevel,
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
    {"-arch", Meaning::Arch},
    {"--gpu-architecture", Meaning::Arch},
    {"-code", Meaning::Code},
    {"--gpu-code", Meaning::Code},
    {"-gencode", Meaning::TargetPair},
    {"--generate-code", Meaning::TargetPair},
    {"--cuda-gpu-arch", Meaning::Offload},
    {"--offload-arch", Meaning::Offload},
    {"-rdc", Meaning::Relocatable},
    {"--relocatable-device-code", Meaning::Relocatable},
    {"-dopt", Meaning::DeviceOptimized},
    {"--dopt", Meaning::DeviceOptimized},
    {"-default-stream", Meaning::DefaultStream},
    {"--default-stream", Meaning::DefaultStream},
    {"-fgpu-default-stream", Meaning::DefaultStream},
    {"-ccbin", Meaning::HostProgram},
    {"--compiler-bindir", Meaning::HostProgram},
    {"--optimize", Meaning::HostLevel},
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

bool isHostFlag(StringRef Flag) {
  return llvm::is_contained({"-O", "-O0", "-O1", "-O2", "-O3", "-Os", "-Oz",
                             "-Og", "-Ofast", "-ffast-math", "-fno-exceptions",
                             "-fno-rtti", "-pthread"},
                            Flag) ||
         isProcessorFlag(Flag);
}

class FlagReader {
public:
  FlagReader(CompileFlags &Flags, StringRef Directory,
             llvm::vfs::FileSystem &Files, bool HasLists)
      : Flags(Flags), Directory(Directory), Files(Files), HasLists(HasLists) {}

  void read(llvm::ArrayRef<std::string> Arguments) {
    while (!Arguments.empty()) {
      readSwitch(Arguments.front());
      auto [Means, Value] = takeFlag(Arguments);
      readValue(Means, Value);
    }
  }

private:
  void readSwitch(StringRef Name) {
    if (isHostFlag(Name))
      return Flags.HostFlags.push_back(Name.str());
    if (!Name.consume_front("--") && !Name.consume_front("-"))
      return;
    if (Name == "fopenmp" || Name.starts_with("fopenmp="))
      Flags.OpenMP = true;
    else if (Name == "funsigned-char" || Name == "fsigned-char")
      Flags.UnsignedChar = Name == "funsigned-char";
    else if (Name == "extended-lambda" || Name == "expt-extended-lambda")
      Flags.ExtendedLambda = true;
    else if (Name == "expt-relaxed-constexpr")
      Flags.RelaxedConstexpr = true;
    else if (Name == "G" || Name == "device-debug")
      Flags.DeviceDebug = true;
    else if (llvm::is_contained({"dc", "device-c", "dlto", "dlink-time-opt",
                                 "lto", "fgpu-rdc"},
                                Name))
      Flags.Relocatable = true;
    else if (Name == "ewp" || Name == "extensible-whole-program")
      Flags.ExtensibleProgram = true;
    else if (Name == "noeh" || Name == "no-exceptions")
      readSwitch("-fno-exceptions");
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
    case Meaning::Arch:
      Flags.NamedTargets.Arch = Value;
      return;
    case Meaning::Code:
      return Flags.NamedTargets.Codes.push_back(Value.str());
    case Meaning::TargetPair:
      return Flags.NamedTargets.Pairs.push_back(Value.str());
    case Meaning::Offload:
      return Flags.NamedTargets.Offloads.push_back(Value.str());
    case Meaning::Relocatable:
      Flags.Relocatable = Value == "true";
      return;
    case Meaning::DeviceOptimized:
      Flags.DeviceOptimized = Value == "on";
      return;
    case Meaning::DefaultStream:
      std::erase(Flags.Macros, perThreadStream());
      if (Value == "per-thread")
        Flags.Macros.push_back(perThreadStream());
      return;
    case Meaning::HostProgram:
      return readHostProgram(Value);
    case Meaning::HostLevel:
      return readSwitch("-O" + Value.str());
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

  static MacroFlag perThreadStream() {
    return {"CUDA_API_PER_THREAD_DEFAULT_STREAM", "1"};
  }

  /// A bare name is looked up along `PATH` later.
  void readHostProgram(StringRef Value) {
    Flags.HostProgram =
        Value.contains('/') ? absoluteIn(Directory, Value) : Value.str();
  }

  std::vector<std::string> items(StringRef Value) const {
    return HasLists ? splitList(Value) : std::vector{Value.str()};
  }

  /// Flags given by hand may be meant for Clang, which has no lists.
  std::vector<std::string> paths(StringRef Value) {
    if (Value.contains(',') && Files.exists(absoluteIn(Directory, Value)))
      return {Value.str()};
    return items(Value);
  }

  void readDirs(StringRef Value, std::vector<std::string> &Dirs) {
    for (const std::string &Name : paths(Value))
      if (std::string Dir = absoluteIn(Directory, Name);
          !llvm::is_contained(Dirs, Dir))
        Dirs.push_back(Dir);
  }

  /// `A=1,B` is two macros, but `LIST=1,2` and `F(a,b)=a` are one each.
  void readMacros(StringRef Value) {
    std::vector<std::string> Items = items(Value);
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
      if (Value.split("++").second == Name) {
        Flags.Standard = Year;
        Flags.IsStrictStandard = !Value.starts_with("gnu");
      }
  }

  CompileFlags &Flags;
  StringRef Directory;
  llvm::vfs::FileSystem &Files;
  bool HasLists;
  bool InHostFlags = false;
};

} // namespace

void readFlags(CompileFlags &Flags, llvm::ArrayRef<std::string> Arguments,
               StringRef Directory, llvm::vfs::FileSystem &Files,
               bool HasLists) {
  FlagReader(Flags, Directory, Files, HasLists).read(Arguments);
}

bool namesCudaLanguage(llvm::ArrayRef<std::string> Arguments) {
  while (!Arguments.empty())
    if (auto [Means, Value] = takeFlag(Arguments);
        Means == Meaning::Language && isCuda(Value))
      return true;
  return false;
}

} // namespace cudamem
