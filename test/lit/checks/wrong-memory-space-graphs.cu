// A graph's memory lives and dies as the graph is launched, not as it is captured.
// RUN: %check(wrong-memory-space)

__global__ void touch(float *x) { x[threadIdx.x] = 0; }

static void begin(cudaStream_t stream) { cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); }

static cudaGraphExec_t end(cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  return ready;
}

void madeAgainByEachLaunch(cudaStream_t stream) {
  float *x;
  begin(stream);
  cudaMallocAsync(&x, 128, stream);
  cudaGraphExec_t makes = end(stream);
  for (int i = 0; i < 4; ++i) {
    cudaGraphLaunch(makes, stream);
    touch<<<1, 32, 0, stream>>>(x);
    cudaFreeAsync(x, stream);
  }
}

void freedByLaterLaunch(cudaStream_t stream) {
  float *x;
  begin(stream);
  cudaMallocAsync(&x, 128, stream);
  cudaGraphExec_t makes = end(stream);
  begin(stream);
  cudaFreeAsync(x, stream);
  cudaGraphExec_t frees = end(stream);
  cudaGraphLaunch(makes, stream);
  touch<<<1, 32, 0, stream>>>(x);
  cudaGraphLaunch(frees, stream);
}

void freedByItsOwnGraph(cudaStream_t stream) {
  float *x;
  begin(stream);
  cudaMallocAsync(&x, 128, stream);
  cudaFreeAsync(x, stream);
  cudaGraphLaunch(end(stream), stream);
  touch<<<1, 32, 0, stream>>>(x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' uses 'x' after it was freed [wrong-memory-space]
}
