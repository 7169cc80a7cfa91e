#include "analysis/facts/Facts.h"

namespace cudamem {

const Access *Facts::useOf(const Launch &L, size_t Buffer) const {
  if (!L.Profile)
    return nullptr;
  const Profile &Run = Profiles[*L.Profile];
  const std::optional<unsigned> &Use = Run.BufferUses[Buffer];
  return Use ? &Run.Accesses[*Use] : nullptr;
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
