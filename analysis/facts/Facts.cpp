#include "analysis/facts/Facts.h"

namespace cudamem {

const Access *Facts::useOf(const Launch &L, size_t Buffer) const {
  if (!L.Profile)
    return nullptr;
  const Profile &Run = Profiles[*L.Profile];
  const std::optional<unsigned> &Use = Run.BufferUses[Buffer];
  return Use ? &Run.Accesses[*Use] : nullptr;
}

const Launch *Facts::launchAt(const Place &Site) const {
  auto Found = std::ranges::find(Launches, Site, &Launch::where);
  return Found == Launches.end() ? nullptr : &*Found;
}

const Launch *Facts::launchOf(const Profile &Run) const {
  for (unsigned Index : Kernels[Run.Kernel].Launches)
    if (const Launch &L = Launches[Index];
        L.Profile && &Profiles[*L.Profile] == &Run)
      return &L;
  return nullptr;
}

Buffer Facts::bufferOf(const Profile &Run, const AccessFault &Fault) const {
  const Launch *L = launchOf(Run);
  const std::optional<unsigned> &Index = Fault.Evidence.Buffer;
  if (L && Index && *Index < L->Buffers.size())
    return L->Buffers[*Index];
  return {};
}

bool Facts::overrunsAt(const Place &Where) const {
  return llvm::any_of(Profiles,
                      [&](const Profile &Run) {
                        return std::ranges::count(Run.Overruns, Where,
                                                  &Overrun::Where);
                      }) ||
         llvm::any_of(Misuses, [&](const Misuse &M) {
           return M.isOverrun() && M.where() == Where;
         });
}

bool Facts::fitsAt(const Place &Where) const {
  auto Reaches = [&](const Profile &Run) {
    return llvm::any_of(Run.Accesses, [&](const Access &A) {
      return A.IsBounded && A.Where == Where;
    });
  };
  return (FittingCalls.contains(Where) || llvm::any_of(Profiles, Reaches)) &&
         !overrunsAt(Where);
}

LaunchWitness Facts::witnessFor(unsigned Kernel) const {
  return Profiles[Kernels[Kernel].Profiles.front()].Launch;
}

LaunchWitness Facts::witnessFor(const Launch &L) const {
  LaunchWitness Witness =
      L.Profile ? Profiles[*L.Profile].Launch : witnessFor(L.Kernel);
  Witness.Site = L.where();
  Witness.Block = L.Block.value_or(Witness.Block);
  Witness.DynamicSharedBytes =
      L.DynamicBytes.value_or(Witness.DynamicSharedBytes);
  return Witness;
}

} // namespace cudamem
