#include "analysis/host/Texts.h"

namespace cudamem {

Value Texts::add(llvm::StringRef Text) {
  ObjectId Id = Now.addObject({.Kind = Storage::Abstract, .Ignored = true});
  Known[Id] = Text.take_until([](char C) { return !C; });
  return Value::pointer(addressOf(Id));
}

Value Texts::literal(const clang::StringLiteral *Written) {
  auto [Entry, IsNew] = Literals.try_emplace(Written);
  if (IsNew)
    Entry->second = add(Written->getString());
  return Entry->second;
}

std::optional<llvm::StringRef> Texts::at(const Value &Pointer) const {
  auto Found = Known.find(objectOf(Pointer.Bits));
  if (Found == Known.end() || !Pointer.isConstant() ||
      Pointer.mayBeElsewhere() ||
      uint64_t(offsetOf(Pointer.Bits)) > Found->second.size())
    return std::nullopt;
  return llvm::StringRef(Found->second).drop_front(offsetOf(Pointer.Bits));
}

Value Texts::handleFor(const Value &Pointer) {
  Handles.push_back(Pointer);
  return Value::integer(Handles.size());
}

std::optional<Value> Texts::pointerOf(const Value &Handle) const {
  if (!Handle.isConstant() || uint64_t(Handle.Bits - 1) >= Handles.size())
    return std::nullopt;
  return Handles[Handle.Bits - 1];
}

} // namespace cudamem
