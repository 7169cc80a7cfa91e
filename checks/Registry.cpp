#include "checks/Registry.h"

#include "llvm/ADT/STLExtras.h"

namespace cudamem {

#define CHECK(Name, Function) void Function(const Facts &, Findings &);
#include "checks/Checks.def"
#undef CHECK

namespace {

constexpr CheckInfo Checks[] = {
#define CHECK(Name, Function) {Name, Function},
#include "checks/Checks.def"
#undef CHECK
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
