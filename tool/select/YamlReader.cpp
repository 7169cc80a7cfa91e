#include "tool/select/YamlReader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {

namespace yaml = llvm::yaml;

YamlReader::YamlReader(llvm::StringRef Text, llvm::StringRef Path)
    : Stream(llvm::MemoryBufferRef(Text, Path), Buffers, /*ShowColors=*/false) {
  Buffers.setDiagHandler(
      [](const llvm::SMDiagnostic &Problem, void *Context) {
        auto &First = *static_cast<std::string *>(Context);
        if (First.empty())
          First = llvm::formatv("{0}:{1}:{2}: {3}", Problem.getFilename(),
                                Problem.getLineNo(), Problem.getColumnNo() + 1,
                                Problem.getMessage());
      },
      &FirstError);
}

llvm::Error YamlReader::read(Visit Root) {
  yaml::document_iterator Document = Stream.begin();
  if (Node *Top = Document->getRoot(); !hasFailed())
    Root(Top);
  if (!hasFailed() && ++Document != Stream.end())
    if (Node *Extra = Document->getRoot();
        !llvm::isa_and_present<yaml::NullNode>(Extra))
      fail(Extra, "expected the end of the file");
  return hasFailed() ? llvm::createStringError(FirstError)
                     : llvm::Error::success();
}

void YamlReader::entries(
    Node *Mapping,
    llvm::function_ref<void(llvm::StringRef, Node *, Node *)> Entry) {
  if (llvm::isa_and_present<yaml::NullNode>(Mapping))
    return;
  auto *Pairs = llvm::dyn_cast_if_present<yaml::MappingNode>(Mapping);
  if (!Pairs)
    return fail(Mapping, "expected 'key: value' pairs");
  llvm::StringSet<> Seen;
  for (yaml::KeyValueNode &Pair : *Pairs) {
    std::string Key = text(Pair.getKey());
    if (!Seen.insert(Key).second)
      fail(Pair.getKey(), "key '" + Key + "' is given twice");
    if (!hasFailed())
      Entry(Key, Pair.getKey(), Pair.getValue());
    if (hasFailed())
      return;
  }
}

void YamlReader::fields(
    Node *Mapping,
    std::initializer_list<std::pair<llvm::StringRef, Visit>> Known) {
  entries(Mapping, [&](llvm::StringRef Name, Node *Key, Node *Value) {
    for (const auto &[KnownName, Read] : Known)
      if (KnownName == Name)
        return Read(Value);
    fail(Key, "unknown key '" + Name + "'; the keys here are " +
                  llvm::join(llvm::make_first_range(Known), ", "));
  });
}

void YamlReader::items(Node *List, Visit Item) {
  if (llvm::isa_and_present<yaml::NullNode>(List))
    return;
  auto *Sequence = llvm::dyn_cast_if_present<yaml::SequenceNode>(List);
  if (!Sequence)
    return Item(List);
  for (Node &Element : *Sequence) {
    Item(&Element);
    if (hasFailed())
      return;
  }
}

std::string YamlReader::text(Node *Scalar) {
  llvm::SmallString<64> Storage;
  if (auto *Plain = llvm::dyn_cast_if_present<yaml::ScalarNode>(Scalar))
    return Plain->getValue(Storage).str();
  fail(Scalar, llvm::isa_and_present<yaml::AliasNode>(Scalar)
                   ? "a value that starts with '*' needs quotes"
                   : "expected a single value");
  return "";
}

int64_t YamlReader::integer(Node *Scalar, int64_t Lowest, int64_t Highest) {
  std::string Text = text(Scalar);
  int64_t Value = 0;
  if (!llvm::to_integer(Text, Value))
    fail(Scalar, "expected a whole number, not '" + Text + "'");
  else if (Value < Lowest || Value > Highest)
    fail(Scalar, llvm::formatv("{0} is not between {1} and {2}", Value, Lowest,
                               Highest));
  return hasFailed() ? Lowest : Value;
}

void YamlReader::fail(Node *At, const llvm::Twine &Message) {
  if (!hasFailed())
    Stream.printError(At, Message);
}

} // namespace cudamem
