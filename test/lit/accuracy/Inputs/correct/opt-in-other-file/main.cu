// Opts in once for the kernel of kernel.cu.
__global__ void big(float *x);
void runSmall(float *x);
int main() {
  float *x; cudaMalloc(&x, 1024);
  cudaFuncSetAttribute(big, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 * 1024);
  runSmall(x);
  big<<<1, 256, 96 * 1024>>>(x);
}
