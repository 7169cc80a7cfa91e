#include "analysis/host/Threads.h"

#include "clang/AST/Decl.h"

namespace cudamem {

void Threads::run(const State &Now, llvm::function_ref<void()> Body) {
  uint32_t Parent = std::exchange(Running, ++Started);
  ++Unjoined;
  Makers.emplace_back(Now.objectsMade() + 1, Running);
  Body();
  Running = Parent;
  Makers.emplace_back(Now.objectsMade() + 1, Running);
}

uint32_t Threads::ownerOf(const Object &O) const {
  // A global gets its object when it is first used, by whichever thread.
  const auto *Variable = llvm::dyn_cast_or_null<clang::VarDecl>(O.Declaration);
  if (Variable && Variable->hasGlobalStorage() && !Variable->getTLSKind())
    return 0;
  return std::prev(
             llvm::partition_point(
                 Makers, [&](auto Made) { return Made.first <= O.Serial; }))
      ->second;
}

void Threads::noteUse(Object &Used, bool IsWrite) {
  // Our own records, such as the current device, are no thread's to race on.
  if (!Unjoined || Used.Kind == Storage::Abstract)
    return;
  Used.Volatile |= ownerOf(Used) != Running;
  if (Used.Volatile && IsWrite && Running)
    Written.insert(Used.Serial);
}

} // namespace cudamem
