// In every standard, a template keeps its calls of <cmath> when the toolkit's
// headers come from the cache.

// RUN: %check(uncoalesced-access -- -std=c++14)
// RUN: %check(uncoalesced-access -- -std=c++17)
// RUN: %check(uncoalesced-access -- -std=c++20)
// RUN: %check(uncoalesced-access -- -std=c++23)

#include <cmath>

template <class T> __global__ void wave(T *out, float angle) {
  out[32 * threadIdx.x] = std::sin(angle) * std::sqrt(std::abs(angle));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: uncoalesced access writing 'out'{{.*}}]
}
void draw(float *out) { wave<<<1, 32>>>(out, 1); }
