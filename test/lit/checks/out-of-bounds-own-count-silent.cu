// A count that the program keeps itself is no input that a fixed buffer must take.
// RUN: cudamem-lint --checks=out-of-bounds %s | FileCheck %s
// CHECK: {{^no findings|^[0-9]+ notes?}}
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

__global__ void score(float *y, int batch) {
  if (int row = blockIdx.x * 4 + threadIdx.x / 32; row < batch && threadIdx.x % 32 == 0)
    y[row] = 1;
}
struct Slot {
  float *scores, *results;
  std::vector<int> ids;
};

int main(int argc, char **) {
  std::deque<int> queue;
  Slot slots[2];
  for (Slot &s : slots) {
    cudaMalloc(&s.scores, 16 * sizeof(float));
    cudaMallocHost(&s.results, 16 * sizeof(float));
  }
  std::mutex guard;
  std::thread server([&] {
    for (int served = 0, turn = 0; served < argc * 100; turn ^= 1) {
      Slot &s = slots[turn];
      s.ids.clear();
      std::unique_lock<std::mutex> lock(guard);
      while (!queue.empty() && (int)s.ids.size() < 16) {
        s.ids.push_back(queue.front());
        queue.pop_front();
      }
      int batch = (int)s.ids.size();
      score<<<(batch + 3) / 4, 128>>>(s.scores, batch);
      cudaMemcpy(s.results, s.scores, batch * sizeof(float), cudaMemcpyDeviceToHost);
      served += batch;
    }
  });
  server.join();
}
