// A buffer that a thread hands back is neither lost nor unset.
// RUN: cudamem-lint --all %s | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
// CHECK: 1 kernel analysed
#include <future>
#include <pthread.h>
#include <vector>

__global__ void fill(float *x) { x[threadIdx.x] = 1; }

static float *make() {
  float *x;
  cudaMalloc(&x, 128);
  fill<<<1, 32>>>(x);
  return x;
}

static void *returnsBuffer(void *) { return make(); }
static void *exitsWithBuffer(void *) { pthread_exit(make()); }

template <void *Body(void *)> static void joinAndFree() {
  pthread_t threads[4];
  for (pthread_t &thread : threads)
    pthread_create(&thread, nullptr, Body, nullptr);
  for (pthread_t thread : threads) {
    void *result;
    pthread_join(thread, &result);
    cudaFree(result);
  }
}
void byReturn() { joinAndFree<returnsBuffer>(); }

void overFreedPointer() {
  void *result = make();
  cudaFree(result);
  pthread_t thread;
  pthread_create(&thread, nullptr, returnsBuffer, nullptr);
  pthread_join(thread, &result);
  cudaFree(result);
}

struct Slice {
  int size;
  float *data;
};

void inRecords() {
  std::vector<std::future<Slice>> slices;
  for (int i = 0; i < 4; ++i)
    slices.push_back(std::async(std::launch::async, [] { return Slice{32, make()}; }));
  for (auto &slice : slices)
    cudaFree(slice.get().data);
}

void byPromise() {
  for (int i = 0; i < 4; ++i) {
    std::promise<float *> made;
    std::thread maker([&] { made.set_value(make()); });
    cudaFree(made.get_future().get());
    maker.join();
  }
}

void byPackagedTask() {
  for (int i = 0; i < 4; ++i) {
    std::packaged_task<float *()> task(make);
    std::future<float *> made = task.get_future();
    std::thread(std::move(task)).join();
    cudaFree(made.get());
  }
}

#ifdef EXITS
// RUN: cudamem-lint --all %s -- -DEXITS | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
void byExit() { joinAndFree<exitsWithBuffer>(); }
#endif
