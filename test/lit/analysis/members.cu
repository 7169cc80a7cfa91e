// An object keeps its buffers while its other members change.
// RUN: %check(out-of-bounds)
#include <cstdio>
#include <random>

struct Solver {
  float *field;
  int counts[8];
  float x, y, z;
  std::mt19937 random;
  float *other;
  Solver() { cudaMalloc(&field, 1024); }
};

void writesArray(int which) {
  Solver s;
  s.counts[which] = 1;
  cudaMemset(s.field, 0, 2048);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemset' writes up to byte 2,048{{.*}}]
}

void givesMembers(FILE *in) {
  Solver s;
  s.random.seed(1);
  fread(&s.x, sizeof(float), 3, in);
  cudaMemset(s.field, 0, 2048);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemset' writes up to byte 2,048{{.*}}]
}

void givesWhole(FILE *in) {
  Solver s;
  fread(&s, sizeof s, 1, in);
  cudaMemset(s.field, 0, 2048);
}

struct Sizes { int first, second; };
void readsPastMember(FILE *in) {
  Solver s;
  Sizes sizes{0, 2048};
  fread(&sizes.first, sizeof(int), 2, in);
  cudaMemset(s.field, 0, sizes.second);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: with 'sizes.second' = 1025{{.*}}]
}

static void count(Solver &s) {
#define TEN(x) x x x x x x x x x x
  TEN(TEN(TEN(s.counts[0] += s.counts[1];)))
}
void callsLongHelper() {
  Solver s;
  count(s);
  count(s);
  cudaMemset(s.field, 0, 2048);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemset' writes up to byte 2,048{{.*}}]
}
