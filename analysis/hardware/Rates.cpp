#include "analysis/hardware/Rates.h"

#include "llvm/ADT/STLExtras.h"

namespace cudamem {

const Rates &ratesOf(const Target &For) {
  static constexpr Rates Known[] = {
      {60, 56, 1.48, 732, 16, 4},      // P100
      {61, 28, 1.58, 484, 16, 2.75},   // GTX 1080 Ti
      {70, 80, 1.53, 900, 16, 6},      // V100
      {75, 40, 1.59, 320, 16, 4},      // T4
      {80, 108, 1.41, 2039, 32, 40},   // A100
      {86, 82, 1.70, 936, 32, 6},      // RTX 3090
      {89, 128, 2.52, 1008, 32, 72},   // RTX 4090
      {90, 132, 1.98, 3350, 64, 50},   // H100
      {100, 148, 1.97, 8000, 64, 126}, // B200
      {120, 170, 2.41, 1792, 64, 96},  // RTX 5090
  };
  const Rates *Next = llvm::partition_point(Known, [&](const Rates &Each) {
    return Each.Capability <= For.Capability;
  });
  return Next == Known ? *Next : Next[-1];
}

} // namespace cudamem
