#include "checks/Registry.h"

#include "checks/Checks.h"
#include "llvm/ADT/STLExtras.h"

namespace cudamem {
namespace {

constexpr CheckInfo Checks[] = {
    {"uncoalesced-access", checkUncoalescedAccess},
    {"bank-conflict", checkBankConflict},
    {"redundant-transfer", checkRedundantTransfer},
    {"peer-access", checkPeerAccess},
    {"shared-memory-size", checkSharedMemorySize},
    {"wrong-memory-space", checkWrongMemorySpace},
    {"out-of-bounds", checkOutOfBounds},
    {"missing-barrier", checkMissingBarrier},
    {"launch-limits", checkLaunchLimits},
    {"managed-thrashing", checkManagedThrashing},
    {"local-memory", checkLocalMemory},
    {"divergent-constant", checkDivergentConstant},
};

constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Pages[] = {
#include "CheckPages.inc"
};

llvm::StringRef paragraph(llvm::StringRef Text, unsigned Index) {
  for (; Index; --Index)
    Text = Text.split("\n\n").second;
  return Text.split("\n\n").first.trim();
}

} // namespace

llvm::StringRef CheckInfo::page() const {
  for (const auto &[File, Text] : Pages)
    if (File.rsplit('.').first == Name)
      return Text;
  return {};
}

llvm::StringRef CheckInfo::summary() const { return paragraph(page(), 1); }
llvm::StringRef CheckInfo::description() const { return paragraph(page(), 2); }

llvm::ArrayRef<CheckInfo> allChecks() { return Checks; }

const CheckInfo *findCheck(llvm::StringRef Name) {
  const CheckInfo *Found =
      llvm::find_if(Checks, [&](const CheckInfo &C) { return C.Name == Name; });
  return Found == std::end(Checks) ? nullptr : Found;
}

} // namespace cudamem
