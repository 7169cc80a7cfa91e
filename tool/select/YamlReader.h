// Reads YAML against an expected shape and stops at the first surprise. Unlike
// llvm::yaml::Input it never descends into what it did not expect, so no
// nesting exhausts the stack, and it keeps the order of keys.

#ifndef CUDAMEM_TOOL_SELECT_YAMLREADER_H
#define CUDAMEM_TOOL_SELECT_YAMLREADER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace cudamem {

class YamlReader {
public:
  using Node = llvm::yaml::Node;
  using Visit = llvm::function_ref<void(Node *)>;

  YamlReader(llvm::StringRef Text, llvm::StringRef Path);

  /// Calls \p Root on the document, and gives the first error.
  llvm::Error read(Visit Root);

  /// An empty value counts as a mapping without keys.
  void entries(Node *Mapping,
               llvm::function_ref<void(llvm::StringRef, Node *, Node *)> Entry);
  /// A mapping whose keys are among \p Known.
  void fields(Node *Mapping,
              std::initializer_list<std::pair<llvm::StringRef, Visit>> Known);
  /// A single value counts as a list of one.
  void items(Node *List, Visit Item);
  std::string text(Node *Scalar);
  int64_t integer(Node *Scalar, int64_t Lowest, int64_t Highest);

  void fail(Node *At, const llvm::Twine &Message);

private:
  bool hasFailed() const { return !FirstError.empty(); }

  llvm::SourceMgr Buffers;
  llvm::yaml::Stream Stream;
  std::string FirstError;
};

} // namespace cudamem

#endif
