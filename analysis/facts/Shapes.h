#ifndef CUDAMEM_ANALYSIS_FACTS_SHAPES_H
#define CUDAMEM_ANALYSIS_FACTS_SHAPES_H

#include "findings/Witness.h"
#include "llvm/Support/MathExtras.h"

namespace cudamem {

inline uint64_t volume(const Shape &S) {
  return llvm::SaturatingMultiply<uint64_t>(uint64_t(S[0]) * S[1], S[2]);
}

inline Shape lastIndexOf(const Shape &S) {
  return {S[0] - 1, S[1] - 1, S[2] - 1};
}

inline unsigned warpsOf(const Shape &Block) {
  return llvm::divideCeil(volume(Block), WarpSize);
}

inline double warpsOf(const LaunchWitness &Launch) {
  return double(volume(Launch.Grid)) * warpsOf(Launch.Block);
}

/// The `threadIdx` of a lane: warps take consecutive threads, x fastest.
inline Shape threadAt(const Shape &Block, unsigned Warp, unsigned Lane) {
  unsigned Rank = Warp * WarpSize + Lane;
  return {Rank % Block[0], Rank / Block[0] % Block[1],
          Rank / Block[0] / Block[1]};
}

} // namespace cudamem

#endif
