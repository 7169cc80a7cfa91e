#include "runtime-verify/probes/runner/Sites.h"

#include <algorithm>
#include <cstdlib>
#include <set>

namespace cudamem {
namespace {

using Definitions = std::multimap<std::string, const PtxInstruction *>;

std::vector<std::string> namesIn(const std::string &Operand) {
  return splitText(Operand, "{}[]()|,+!");
}

bool readsMemory(const PtxInstruction &I) {
  const std::string &Name = I.Opcode[0];
  return (Name == "ld" && !I.has("param")) || Name == "ldu" || Name == "atom" ||
         Name == "tex" || Name == "ldmatrix";
}

/// Follows the address back through every instruction that may have set it.
void findOrigin(Site &S, const PtxBody &Body, const Definitions &Defined) {
  std::set<std::string> Seen{S.Base}, Variables;
  for (std::vector<std::string> Left{S.Base}; !Left.empty();) {
    std::string Name = Left.back();
    Left.pop_back();
    if (Body.Variables.count(Name))
      Variables.insert(Name);
    for (auto [At, End] = Defined.equal_range(Name); At != End; ++At) {
      const PtxInstruction &I = *At->second;
      // Loads of spilled locals hold computed values, yet hide their origin.
      S.DependsOnMemory |= readsMemory(I) && !I.has("local");
      for (size_t Index = 1; Index < I.Operands.size() && !readsMemory(I);
           ++Index)
        for (const std::string &Source : namesIn(I.Operands[Index]))
          if (Seen.insert(Source).second)
            Left.push_back(Source);
    }
  }
  if (Variables.size() == 1) {
    S.Variable = *Variables.begin();
    S.VariableBytes = Body.Variables.at(S.Variable);
  }
}

/// Follows only the terms that are added up to the address. When a parameter or
/// variable is among them, a loaded term is an offset and no pointer.
void findLoadedPointers(Site &S, const PtxBody &Body,
                        const Definitions &Defined) {
  std::set<std::string> Seen;
  for (std::vector<std::string> Left{S.Base}; !Left.empty();) {
    std::string Name = Left.back();
    Left.pop_back();
    if (!Seen.insert(Name).second)
      continue;
    if (Body.Variables.count(Name))
      return S.LoadedPointers.clear();
    for (auto [At, End] = Defined.equal_range(Name); At != End; ++At) {
      const PtxInstruction &I = *At->second;
      if (ptxTypeBytes(I.Opcode.back()) != 8 && !I.has("wide"))
        continue;
      if (I.has("param"))
        return S.LoadedPointers.clear();
      if (I.has("ld"))
        S.LoadedPointers.emplace(I.End, Name);
      else if (I.has("add") || I.has("cvta") || I.has("mov") || I.has("selp"))
        Left.insert(Left.end(), I.Operands.begin() + 1, I.Operands.end());
      else if (I.has("mad"))
        Left.push_back(I.Operands.back());
    }
  }
}

int64_t widthOf(const PtxInstruction &I) {
  int64_t Elements = I.has("v2") ? 2 : I.has("v4") ? 4 : I.has("v8") ? 8 : 1;
  int64_t Bytes = 0;
  for (const std::string &Part : I.Opcode)
    Bytes = std::max(Bytes, ptxTypeBytes(Part));
  return Elements * Bytes;
}

Site makeSite(const PtxInstruction &I, const std::string &Operation,
              TraceSpace Space, int64_t Width, size_t AddressIndex = 0) {
  Site S{I, Operation, Space, Width};
  S.AddressIndex = AddressIndex;
  for (const std::string &Operand : I.Operands) {
    if (Operand[0] != '[' || AddressIndex-- != 0)
      continue;
    std::string Address = Operand.substr(1, Operand.find(']') - 1);
    size_t Sign = std::min(Address.find_first_of("+-", 1), Address.size());
    S.Base = Address.substr(0, Sign);
    S.Offset = "0" + Address.substr(Sign);
  }
  return S;
}

/// The destination comes first, among both the spaces and the operands.
std::vector<Site> sitesOfBulkCopy(const PtxInstruction &I) {
  constexpr int64_t BulkAlignment = 16;
  std::vector<Site> Ends;
  for (const std::string &Part : I.Opcode) {
    if (Part != "global" && Part != "shared")
      continue;
    Ends.push_back(
        makeSite(I, Ends.empty() ? "store" : "load",
                 Part == "global" ? TraceSpace::Global : TraceSpace::Shared,
                 BulkAlignment, Ends.size()));
    Ends.back().BulkBytes = I.Operands[2];
  }
  return Ends;
}

std::vector<Site> sitesOf(const PtxInstruction &I) {
  const std::string &Name = I.Opcode[0];
  if (Name == "cp" && I.has("bulk") && !I.has("tensor") && !I.has("prefetch") &&
      I.Operands.size() >= 3)
    return sitesOfBulkCopy(I);
  if (I.has("param") || I.has("local") || I.has("bulk") || I.has("mbarrier"))
    return {};
  TraceSpace Space = I.has("global")   ? TraceSpace::Global
                     : I.has("shared") ? TraceSpace::Shared
                     : I.has("const")  ? TraceSpace::Constant
                                       : TraceSpace::Generic;
  if (Name == "ld" || Name == "ldu")
    return {makeSite(I, "load", Space, widthOf(I))};
  if (Name == "st")
    return {makeSite(I, "store", Space, widthOf(I))};
  if (Name == "atom" || Name == "red")
    return {makeSite(I, "atomic", Space, widthOf(I))};
  if (Name == "ldmatrix" || Name == "stmatrix") {
    Site S = makeSite(I, Name == "ldmatrix" ? "load" : "store", Space, 16);
    S.Lanes = I.has("x1") ? 8 : I.has("x2") ? 16 : TraceLanes;
    return {S};
  }
  if (Name == "cp" && I.Operands.size() >= 3) {
    int64_t Width = std::strtoll(I.Operands[2].c_str(), nullptr, 0);
    return {makeSite(I, "store", TraceSpace::Shared, Width),
            makeSite(I, "load", TraceSpace::Global, Width, 1)};
  }
  return {};
}

Definitions definitionsIn(const PtxBody &Body) {
  Definitions Defined;
  for (const PtxInstruction &I : Body.Instructions)
    if (!I.Opcode.empty() && I.Operands[0][0] != '[')
      for (const std::string &Name : namesIn(I.Operands[0]))
        Defined.emplace(Name, &I);
  return Defined;
}

} // namespace

std::vector<Site> findSites(const PtxBody &Body) {
  Definitions Defined = definitionsIn(Body);
  std::vector<Site> Sites;
  for (const PtxInstruction &I : Body.Instructions) {
    if (I.Opcode.empty())
      continue;
    for (const Site &S : sitesOf(I))
      if (!S.Base.empty() && S.Width)
        Sites.push_back(S);
  }
  for (Site &S : Sites) {
    findOrigin(S, Body, Defined);
    if (S.DependsOnMemory)
      findLoadedPointers(S, Body, Defined);
  }
  return Sites;
}

std::optional<Site> syncSite(const PtxInstruction &I) {
  if (!I.has("bar") && (!I.has("cp") || I.has("bulk")))
    return std::nullopt;
  for (const char *Name : {"warp", "commit_group", "wait_group", "wait_all"})
    if (I.has(Name)) {
      Site S{I, Name, TraceSpace::Shared};
      S.Base = I.Operands[0].empty() ? "0" : I.Operands[0];
      S.Offset = "0";
      return S;
    }
  return std::nullopt;
}

std::optional<Site> meetingSite(const PtxInstruction &I) {
  bool IsMasked =
      I.has("sync") && (I.has("shfl") || I.has("vote") || I.has("match") ||
                        I.has("redux") || I.has("elect") || I.has("warp"));
  if (!IsMasked &&
      (barrierKind(I) != BarrierKind::WholeBlock || I.has("cluster")))
    return std::nullopt;
  Site S{I, IsMasked ? "mask" : "barrier", TraceSpace::Shared};
  S.Base = IsMasked ? I.Operands.back() : "0";
  S.Offset = "0";
  return S;
}

bool hidesStores(const PtxInstruction &I) {
  return I.has("bulk") || I.has("mapa") || (I.has("wmma") && I.has("store"));
}

bool mayBranchOnMemory(const PtxBody &Body) {
  Definitions Defined = definitionsIn(Body);
  for (const PtxInstruction &I : Body.Instructions) {
    // These hide where a condition comes from.
    if (I.has("call") || I.has("local") || I.has("brx"))
      return true;
    if (I.Guard.empty())
      continue;
    Site Condition;
    Condition.Base = namesIn(I.Guard).at(0);
    findOrigin(Condition, Body, Defined);
    if (Condition.DependsOnMemory)
      return true;
  }
  return false;
}

BarrierKind barrierKind(const PtxInstruction &I) {
  for (const char *Part :
       {"mbarrier", "membar", "fence", "acquire", "release", "acq_rel"})
    if (I.has(Part))
      return BarrierKind::Partial;
  if ((!I.has("bar") && !I.has("barrier")) || I.has("warp"))
    return BarrierKind::None;
  // A further operand counts the threads that take part.
  size_t PlainOperands = I.has("red") ? 3 : 1;
  return I.has("arrive") || I.Operands.size() > PlainOperands
             ? BarrierKind::Partial
             : BarrierKind::WholeBlock;
}

} // namespace cudamem
