// The class operator new gives managed memory.
// silent: wrong-memory-space
#include <cstdio>
#include <memory>
struct Managed { void *operator new(size_t n) { void *p; cudaMallocManaged(&p, n); return p; } void operator delete(void *p) { cudaFree(p); } };
struct State : Managed { float v[32]; };
__global__ void k(State *s) { s->v[threadIdx.x] = 1; }
int main() { auto s = std::make_unique<State>(); k<<<1, 32>>>(s.get()); cudaDeviceSynchronize(); printf("%f", s->v[0]); }
