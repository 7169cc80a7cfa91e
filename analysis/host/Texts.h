// Strings whose characters are known: the words of a command line, and the
// literals that a program compares them with.

#ifndef CUDAMEM_ANALYSIS_HOST_TEXTS_H
#define CUDAMEM_ANALYSIS_HOST_TEXTS_H

#include "analysis/interpreter/State.h"
#include "clang/AST/Expr.h"

namespace cudamem {

class Texts {
public:
  explicit Texts(State &Now) : Now(Now) {}

  /// A pointer to a new string.
  Value add(llvm::StringRef Text);
  /// The same pointer each time.
  Value literal(const clang::StringLiteral *Written);
  /// From \p Pointer to the end of its string.
  std::optional<llvm::StringRef> at(const Value &Pointer) const;
  /// The program writes into the object.
  void forget(ObjectId Id) { Known.erase(Id); }

  /// A number by which a `std::string` remembers \p Pointer.
  Value handleFor(const Value &Pointer);
  std::optional<Value> pointerOf(const Value &Handle) const;

private:
  State &Now;
  std::map<ObjectId, std::string> Known;
  llvm::DenseMap<const clang::StringLiteral *, Value> Literals;
  std::vector<Value> Handles;
};

} // namespace cudamem

#endif
