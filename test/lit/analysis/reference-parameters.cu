// A kernel's reference parameter is the object itself, as a pointer to it would be.
// RUN: cudamem-lint --fail-on=never %s | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <new>

struct Column {
  float *data;
  Column() { cudaMallocManaged(&data, 128); }
  ~Column() { cudaFree(data); }
};

__global__ void fill(Column &column) { column.data[threadIdx.x] = 1; }
__global__ void count(int &total) { atomicAdd(&total, 1); }
__global__ void clearRow(float (&row)[32]) { row[threadIdx.x] = 0; }

float isNotDestroyed() {
  void *room;
  cudaMallocManaged(&room, sizeof(Column));
  auto *column = new (room) Column;
  fill<<<1, 32>>>(*column);
  fill<<<1, 32>>>(*column);
  cudaDeviceSynchronize();
  float first = column->data[0];
  column->~Column();
  cudaFree(room);
  return first;
}

void isNotReadByTheHost(int *results) {
  int *total;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  for (int i = 0; i < 4; ++i) {
    count<<<1, 32>>>(*total);
    cudaMemcpy(&results[i], total, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFree(total);
}

void isWrittenByTheKernel(float *host) {
  float(*rows)[32];
  cudaMalloc(&rows, 2 * sizeof *rows);
  clearRow<<<1, 32>>>(rows[1]);
  cudaMemcpy(host, rows + 1, sizeof *rows, cudaMemcpyDeviceToHost);
  cudaFree(rows);
}

int liesOnTheStack() {
  int total = 0;
  count<<<1, 32>>>(total);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'count' dereferences 'total'{{.*}}[wrong-memory-space]
  cudaDeviceSynchronize();
  return total;
}
