#include "files/Text.h"
#include "tool/select/CheckList.h"
#include "tool/select/Settings.h"
#include "tool/select/YamlReader.h"
#include "llvm/ADT/StringSwitch.h"

namespace cudamem {
namespace {

/// No memory holds more.
constexpr int64_t MaxInput = int64_t(1) << 42;

class SettingsParser : YamlReader {
public:
  using YamlReader::YamlReader;

  llvm::Expected<Settings> parse() {
    if (llvm::Error Failure = read([&](Node *Root) { top(Root); }))
      return Failure;
    return std::move(Result);
  }

private:
  void top(Node *Root) {
    auto Each = [&](void (SettingsParser::*Read)(Node *)) {
      return [this, Read](Node *List) {
        items(List, [&](Node *Item) { (this->*Read)(Item); });
      };
    };
    fields(Root, {{"checks", [&](Node *N) { checks(N); }},
                  {"targets", Each(&SettingsParser::target)},
                  {"flags", Each(&SettingsParser::flag)},
                  {"exclude", Each(&SettingsParser::exclude)},
                  {"optional-headers", Each(&SettingsParser::optionalHeader)},
                  {"kernels", Each(&SettingsParser::kernel)},
                  {"command-lines", [&](Node *N) { commandLines(N); }},
                  {"inputs", [&](Node *N) { inputs(N); }},
                  {"device-memory", [&](Node *N) { budget(N); }}});
  }

  void checks(Node *Mapping) {
    entries(Mapping, [&](llvm::StringRef Glob, Node *Key, Node *Value) {
      auto Names = checksMatching(Glob);
      if (!Names)
        return fail(Key, llvm::toString(Names.takeError()));
      std::string Word = text(Value);
      auto Setting = llvm::StringSwitch<std::optional<CheckSetting>>(Word)
                         .Cases({"off", "false"}, CheckSetting{false})
                         .Cases({"on", "true"}, CheckSetting{true})
                         .Case("note", CheckSetting{true, Level::Note})
                         .Case("warning", CheckSetting{true, Level::Warning})
                         .Case("error", CheckSetting{true, Level::Error})
                         .Default(std::nullopt);
      if (!Setting)
        return fail(Value, "expected on, off, note, warning or error, not '" +
                               Word + "'");
      for (llvm::StringRef Name : *Names)
        Result.Checks[Name] = *Setting;
    });
  }

  void target(Node *Item) {
    std::string Name = text(Item);
    if (std::optional<Target> Parsed = parseTarget(Name))
      Result.Analysis.Targets.push_back(*Parsed);
    else
      fail(Item, "unknown target '" + Name + "'");
  }

  void flag(Node *Item) { Result.Flags.push_back(text(Item)); }

  void exclude(Node *Item) {
    std::string Pattern = text(Item);
    if (llvm::errorToBool(Result.Excluded.add(Pattern)))
      fail(Item, "'" + Pattern + "' is not a valid pattern");
  }

  void optionalHeader(Node *Item) {
    std::string &Glob =
        Result.Analysis.OptionalHeaders.emplace_back(text(Item));
    if (llvm::errorToBool(llvm::GlobPattern::create(Glob).takeError()))
      fail(Item, "'" + Glob + "' is not a valid pattern");
  }

  Shape shape(Node *List, const Shape &Limits) {
    Shape Extents{1, 1, 1};
    size_t Axis = 0;
    items(List, [&](Node *Item) {
      if (Axis == Extents.size())
        return fail(Item, "a shape has three numbers at most");
      Extents[Axis] = integer(Item, 1, Limits[Axis]);
      ++Axis;
    });
    if (!Axis)
      fail(List, "expected one to three numbers");
    return Extents;
  }

  Shape block(Node *List) {
    Shape Block =
        shape(List, {MaxBlockThreads, MaxBlockThreads, MaxBlockDepth});
    if (Block[0] * Block[1] * Block[2] > MaxBlockThreads)
      fail(List,
           "a block has " + llvm::Twine(MaxBlockThreads) + " threads at most");
    return Block;
  }

  void kernel(Node *Item) {
    KernelHint &Hint = Result.Analysis.Hints.emplace_back();
    auto Arguments = [&](Node *Mapping) {
      entries(Mapping, [&](llvm::StringRef Name, Node *, Node *Value) {
        Hint.Arguments[Name.str()] = integer(Value, INT64_MIN, INT64_MAX);
      });
    };
    fields(Item, {{"name", [&](Node *N) { Hint.Kernel = text(N); }},
                  {"grid", [&](Node *N) { Hint.Grid = shape(N, MaxGrid); }},
                  {"block", [&](Node *N) { Hint.Block = block(N); }},
                  {"arguments", Arguments}});
    if (Hint.Kernel.empty())
      fail(Item, "this kernel has no 'name'");
  }

  void commandLines(Node *Mapping) {
    entries(Mapping, [&](llvm::StringRef File, Node *, Node *List) {
      Words &Line = Result.CommandLines[File.str()];
      items(List, [&](Node *Word) { Line.emplace_back(text(Word)); });
    });
  }

  InputRange range(Node *Value) {
    if (!llvm::isa<llvm::yaml::MappingNode>(Value)) {
      int64_t Only = integer(Value, 0, MaxInput);
      return {Only, Only};
    }
    InputRange Range{1, -1};
    fields(Value,
           {{"min", [&](Node *N) { Range.Lowest = integer(N, 0, MaxInput); }},
            {"max", [&](Node *N) { Range.Highest = integer(N, 0, MaxInput); }},
            {"multiple-of", [&](Node *N) {
               Range.Multiple = std::max<int64_t>(integer(N, 1, MaxInput), 1);
             }}});
    if (Range.Highest < 0)
      fail(Value, "this range has no 'max'");
    Range.Lowest = llvm::alignTo(Range.Lowest, Range.Multiple);
    Range.Highest -= Range.Highest % Range.Multiple;
    if (Range.Lowest > Range.Highest)
      fail(Value, "this range holds no value");
    return Range;
  }

  void inputs(Node *Mapping) {
    entries(Mapping, [&](llvm::StringRef Name, Node *, Node *Value) {
      Result.Analysis.Ranges[Name.str()] = range(Value);
    });
  }

  void budget(Node *Value) {
    std::string Text = text(Value);
    llvm::StringRef Unit = llvm::StringRef(Text).ltrim("0123456789.");
    double Bytes = llvm::StringSwitch<double>(Unit.ltrim())
                       .Cases({"", "B"}, 1)
                       .Case("KiB", 0x1p10)
                       .Case("MiB", 0x1p20)
                       .Case("GiB", 0x1p30)
                       .Cases({"kB", "KB"}, 1e3)
                       .Case("MB", 1e6)
                       .Case("GB", 1e9)
                       .Default(0);
    double Count = 0;
    if (llvm::to_float(Text.substr(0, Text.size() - Unit.size()), Count) &&
        Count * Bytes >= 1 && Count * Bytes < 0x1p63)
      Result.Analysis.DeviceMemoryBudget = uint64_t(Count * Bytes);
    else
      fail(Value, "expected a size such as '16 GiB', not '" + Text + "'");
  }

  Settings Result;
};

} // namespace

llvm::Expected<Settings> parseSettings(llvm::StringRef Text,
                                       llvm::StringRef Path) {
  auto Saved = savedText(Text);
  if (!Saved)
    return llvm::createStringError(Path + ": " + toString(Saved.takeError()));
  return SettingsParser(validText(*Saved), Path).parse();
}

} // namespace cudamem
