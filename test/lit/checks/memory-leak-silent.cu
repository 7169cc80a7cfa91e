// RUN: %check(memory-leak)
// CHECK: analysed
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

__global__ void touch(float *x) { x[threadIdx.x] = 0; }

static float *make() {
  float *p;
  cudaMalloc(&p, 1024);
  return p;
}

float *returned() { return make(); }
uintptr_t returnedAsInteger() { return (uintptr_t)make(); }
struct View { float *data; int n; };
View returnedInStruct() { return {make(), 1}; }
View *returnedOnHeap() { return new View{make(), 1}; }
void storedForCaller(View *out) { out->data = make(); }

float *global;
void storedInGlobal() { global = make(); }
void storedInStatic() {
  static float *scratch = make();
  touch<<<1, 32>>>(scratch);
}

void adopt(float *);
void givenAway() { adopt(make()); }
void inVector(std::vector<float *> &all) { all.push_back(make()); }
void inMap(std::map<int, float *> &all) { all[1] = make(); }

void inSmartPointers() {
  std::shared_ptr<float> shared(make(), cudaFree);
  std::unique_ptr<float, decltype(&cudaFree)> unique(make(), cudaFree);
}

struct Owner {
  float *data = make();
  ~Owner() { cudaFree(data); }
};
void inOwners(int n) {
  Owner one;
  std::array<Owner, 2> two;
  std::vector<Owner> many(n);
  auto held = std::make_unique<Owner>();
  delete[] new Owner[3];
  std::unique_ptr<Owner[]> array(new Owner[3]);
}

struct ClosedByHand {
  float *state = make(), *scratch;
  ClosedByHand() { scratch = make(); }
  void close() { cudaFree(scratch); }
  ~ClosedByHand() { cudaFree(state); }
};

struct ClosedElsewhere {
  float *state = make(), *scratch;
  ClosedElsewhere() { scratch = make(); }
  void close();
  ~ClosedElsewhere() { cudaFree(state); }
};

void underOneCondition(bool needed) {
  float *p = nullptr;
  if (needed)
    p = make();
  if (needed)
    cudaFree(p);
}

void leftOnlyOnFailure() {
  float *p = make();
  if (cudaDeviceSynchronize() != cudaSuccess)
    return;
  cudaFree(p);
}

void inTable(int n) {
  float *table[64];
  for (int i = 0; i < n; ++i)
    table[i] = make();
  for (int i = 0; i < n; ++i)
    cudaFree(table[i]);
}

void replacedInLoop(int n) {
  float *current = make();
  for (int i = 0; i < n; ++i) {
    float *next = make();
    cudaFree(current);
    current = next;
  }
  cudaFree(current);
}

float *smallerUntilItFits(size_t bytes) {
  float *p;
  while (cudaMalloc(&p, bytes) != cudaSuccess)
    bytes /= 2;
  return p;
}

void nothingAtAll() {
  float *p;
  cudaMalloc(&p, 0);
}

void endsWithReset() {
  touch<<<1, 32>>>(make());
  cudaDeviceReset();
}

int main() {
  float *left[4];
  for (int i = 0; i < 4; ++i)
    left[i] = make();
  touch<<<1, 32>>>(make());
}

float *handedOver;
void takeOver();
void allocatesAgain() {
  cudaMalloc(&handedOver, 4096);
  takeOver();
  cudaMalloc(&handedOver, 4096);
}

struct Chosen {
  float *data;
  Chosen() { cudaMalloc(&data, 4096); }
} *chosen;
void choose(int kind) {
  if (kind == 0)
    chosen = new Chosen;
  else if (kind == 1)
    chosen = new Chosen;
}
