#include "analysis/hardware/Target.h"

#include "analysis/hardware/Transactions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <vector>

namespace cudamem {
namespace {

struct Limits {
  unsigned Capability, KiBPerMultiprocessor, KiBPerBlock, Warps, Blocks;
};

constexpr Limits Table[] = {
    {50, 64, 48, 64, 32},    {52, 96, 48, 64, 32},    {53, 64, 48, 64, 32},
    {60, 64, 48, 64, 32},    {61, 96, 48, 64, 32},    {62, 64, 48, 64, 32},
    {70, 96, 96, 64, 32},    {72, 96, 96, 64, 32},    {75, 64, 64, 32, 16},
    {80, 164, 163, 64, 32},  {86, 100, 99, 48, 16},   {87, 164, 163, 48, 16},
    {88, 100, 99, 48, 16},   {89, 100, 99, 48, 24},   {90, 228, 227, 64, 32},
    {100, 228, 227, 64, 32}, {101, 228, 227, 48, 24}, {103, 228, 227, 64, 32},
    {110, 228, 227, 48, 24}, {120, 100, 99, 48, 24},  {121, 100, 99, 48, 24},
};

const Limits *limitsOf(unsigned Capability) {
  const Limits *Found = llvm::find_if(
      Table, [&](const Limits &L) { return L.Capability == Capability; });
  return Found == std::end(Table) ? nullptr : Found;
}

} // namespace

std::string Target::name() const {
  return "sm_" + std::to_string(Capability) +
         std::string(Suffix ? 1 : 0, Suffix);
}

uint64_t Target::sharedPerMultiprocessor() const {
  return limitsOf(Capability)->KiBPerMultiprocessor * 1024;
}

uint64_t Target::sharedPerBlock() const {
  return limitsOf(Capability)->KiBPerBlock * 1024;
}

uint64_t Target::staticSharedLimit() const {
  return Suffix == 'a' ? sharedPerBlock() : DefaultSharedLimit;
}

unsigned Target::warpsPerMultiprocessor() const {
  return limitsOf(Capability)->Warps;
}

unsigned Target::residentBlocks(unsigned Threads, uint64_t SharedBytes) const {
  const Limits &L = *limitsOf(Capability);
  uint64_t Blocks = std::min<uint64_t>(
      L.Blocks, L.Warps / llvm::divideCeil(std::max(Threads, 1U), WarpSize));
  uint64_t Allocated = Capability >= 80 ? llvm::alignTo(SharedBytes + 1024, 128)
                                        : llvm::alignTo(SharedBytes, 256);
  return Allocated ? std::min(Blocks, sharedPerMultiprocessor() / Allocated)
                   : Blocks;
}

std::optional<Target> parseTarget(llvm::StringRef Name) {
  if (!Name.consume_front("sm_"))
    Name.consume_front("compute_");
  Target T;
  if (Name.consumeInteger(10, T.Capability) || !limitsOf(T.Capability))
    return std::nullopt;
  if (Name.empty())
    return T;
  T.Suffix = Name.front();
  if ((Name == "a" && T.Capability >= 90) ||
      (Name == "f" && T.Capability >= 100))
    return T;
  return std::nullopt;
}

llvm::ArrayRef<Target> knownTargets() {
  static const std::vector<Target> All = [] {
    std::vector<Target> Targets;
    for (const Limits &L : Table)
      Targets.push_back({L.Capability, 0});
    return Targets;
  }();
  return All;
}

} // namespace cudamem
