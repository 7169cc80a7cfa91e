// The pairs that the constants of the time model were fitted to.

#include "Pairs.cuh"

__constant__ float Table[1024];

KERNEL load2(float *Out, const float *In) {
  Out[threadX()] = In[threadX() * (Fast ? 1 : 2)];
}

KERNEL store2(float *Out, const float *In) {
  Out[threadX() * (Fast ? 1 : 2)] = In[threadX()];
}

KERNEL load4(float *Out, const float *In) {
  Out[threadX()] = In[threadX() * (Fast ? 1 : 4)];
}

KERNEL store4(float *Out, const float *In) {
  Out[threadX() * (Fast ? 1 : 4)] = In[threadX()];
}

KERNEL load8(float *Out, const float *In) {
  Out[threadX()] = In[threadX() * (Fast ? 1 : 8)];
}

KERNEL store8(float *Out, const float *In) {
  Out[threadX() * (Fast ? 1 : 8)] = In[threadX()];
}

KERNEL load32(float *Out, const float *In) {
  Out[threadX()] = In[threadX() * (Fast ? 1 : 32)];
}

KERNEL store32(float *Out, const float *In) {
  Out[threadX() * (Fast ? 1 : 32)] = In[threadX()];
}

KERNEL readRecord8(float *Out, const float *In) {
  float Sum = 0;
  for (int K = 0; K < 8; ++K)
    Sum += In[Fast ? (K << 22) + threadX() : threadX() * 8 + K];
  Out[threadX()] = Sum;
}

KERNEL readRecord16(float *Out, const float *In) {
  float Sum = 0;
  for (int K = 0; K < 16; ++K)
    Sum += In[Fast ? (K << 22) + threadX() : threadX() * 16 + K];
  Out[threadX()] = Sum;
}

KERNEL readRecord32(float *Out, const float *In) {
  float Sum = 0;
  for (int K = 0; K < 32; ++K)
    Sum += In[Fast ? (K << 22) + threadX() : threadX() * 32 + K];
  Out[threadX()] = Sum;
}

KERNEL writeRecord4(float *Out, const float *In) {
  float Value = In[threadX()];
  for (int K = 0; K < 4; ++K)
    Out[Fast ? (K << 22) + threadX() : threadX() * 4 + K] = Value + K;
}

KERNEL writeRecord8(float *Out, const float *In) {
  float Value = In[threadX()];
  for (int K = 0; K < 8; ++K)
    Out[Fast ? (K << 22) + threadX() : threadX() * 8 + K] = Value + K;
}

KERNEL writeRecord32(float *Out, const float *In) {
  float Value = In[threadX()];
  for (int K = 0; K < 32; ++K)
    Out[Fast ? (K << 22) + threadX() : threadX() * 32 + K] = Value + K;
}

KERNEL writeTwoVectors(float4 *Out, const float *In) {
  float Value = In[threadX()];
  for (int K = 0; K < 2; ++K)
    Out[Fast ? (K << 22) + threadX() : threadX() * 2 + K] = make_float4(Value, K, 0, 0);
}

KERNEL columnLoad1024(float *Out, const float *In) {
  int X = threadX(), Y = threadY();
  Out[Y * 1024 + X] = In[Fast ? Y * 1024 + X : X * 1024 + Y];
}

KERNEL columnStore1024(float *Out, const float *In) {
  int X = threadX(), Y = threadY();
  Out[Fast ? Y * 1024 + X : X * 1024 + Y] = In[Y * 1024 + X];
}

KERNEL columnLoad8192(float *Out, const float *In) {
  int X = threadX(), Y = threadY();
  Out[Y * 8192 + X] = In[Fast ? Y * 8192 + X : X * 8192 + Y];
}

KERNEL columnStore8192(float *Out, const float *In) {
  int X = threadX(), Y = threadY();
  Out[Fast ? Y * 8192 + X : X * 8192 + Y] = In[Y * 8192 + X];
}

KERNEL rowSums262144(float *Out, const float *In) {
  float Sum = 0;
  for (int K = 0; K < 512; ++K)
    Sum += In[Fast ? K * 262144 + threadX() : threadX() * 512 + K];
  Out[threadX()] = Sum;
}

KERNEL rowSums4096(float *Out, const float *In) {
  float Sum = 0;
  for (int K = 0; K < 4096; ++K)
    Sum += In[Fast ? K * 4096 + threadX() : threadX() * 4096 + K];
  Out[threadX()] = Sum;
}

KERNEL rowSums32768(float *Out, const float *In) {
  float Sum = 0;
  for (int K = 0; K < 2000; ++K)
    Sum += In[Fast ? K * 32768 + threadX() : threadX() * 2000 + K];
  Out[threadX()] = Sum;
}

KERNEL rowCopies(float *Out, const float *In) {
  for (int K = 0; K < 1024; ++K) {
    int At = Fast ? K * 16384 + threadX() : threadX() * 1024 + K;
    Out[At] = In[At] * 2;
  }
}

KERNEL product(float *Out, const float *Left, const float *Right) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  float Sum = 0;
  for (int K = 0; K < 1024; ++K)
    Sum += Left[Row * 1024 + K] * Right[K * 1024 + Column];
  Out[Row * 1024 + Column] = Sum;
}

KERNEL busy50(float *Out, const float *In) {
  float Value = In[threadX() * (Fast ? 1 : 8)];
  for (int K = 0; K < 50; ++K)
    Value = Value * Value + 0.5f;
  Out[threadX()] = Value;
}

KERNEL busy400(float *Out, const float *In) {
  float Value = In[threadX() * (Fast ? 1 : 8)];
  for (int K = 0; K < 400; ++K)
    Value = Value * Value + 0.5f;
  Out[threadX()] = Value;
}

KERNEL banks2x256(float *Out, const float *In) {
  __shared__ float Words[2048];
  Words[threadIdx.x] = In[threadX()];
  __syncthreads();
  float Sum = 0;
  for (int K = 0; K < 256; ++K)
    Sum += Words[threadIdx.x % 32 * (Fast ? 1 : 2) + K * 3];
  Out[threadX()] = Sum;
}

KERNEL banks8x16(float *Out, const float *In) {
  __shared__ float Words[2048];
  Words[threadIdx.x] = In[threadX()];
  __syncthreads();
  float Sum = 0;
  for (int K = 0; K < 16; ++K)
    Sum += Words[threadIdx.x % 32 * (Fast ? 1 : 8) + K * 3];
  Out[threadX()] = Sum;
}

KERNEL banks32x2(float *Out, const float *In) {
  __shared__ float Words[2048];
  Words[threadIdx.x] = In[threadX()];
  __syncthreads();
  float Sum = 0;
  for (int K = 0; K < 2; ++K)
    Sum += Words[threadIdx.x % 32 * (Fast ? 1 : 32) + K * 3];
  Out[threadX()] = Sum;
}

KERNEL banks32x256(float *Out, const float *In) {
  __shared__ float Words[2048];
  Words[threadIdx.x] = In[threadX()];
  __syncthreads();
  float Sum = 0;
  for (int K = 0; K < 256; ++K)
    Sum += Words[threadIdx.x % 32 * (Fast ? 1 : 32) + K * 3];
  Out[threadX()] = Sum;
}

KERNEL tile(float *Out, const float *In) {
  __shared__ float Tile[32][Fast ? 33 : 32];
  int X = blockIdx.x * 32, Y = blockIdx.y * 32;
  for (int Row = threadIdx.y; Row < 32; Row += 8)
    Tile[Row][threadIdx.x] = In[(Y + Row) * 8192 + X + threadIdx.x];
  __syncthreads();
  for (int Row = threadIdx.y; Row < 32; Row += 8)
    Out[(X + Row) * 8192 + Y + threadIdx.x] = Tile[threadIdx.x][Row];
}

KERNEL tree(float *Out, const float *In) {
  __shared__ float Sums[256];
  int T = threadIdx.x;
  Sums[T] = In[threadX()];
  for (int Step = 1; Step < 256; Step *= 2) {
    __syncthreads();
    int Half = 128 / Step, At = Fast ? T : 2 * Step * T;
    if (T < Half)
      Sums[At] += Sums[At + (Fast ? Half : Step)];
  }
  if (!T)
    Out[blockIdx.x] = Sums[0];
}

KERNEL table32x1(float *Out, const float *In) {
  float Value = In[threadX()];
  for (int K = 0; K < 1; ++K)
    Value += Table[K * 32 % 512 + (Fast ? blockIdx.x : threadIdx.x) % 32];
  Out[threadX()] = Value;
}

KERNEL table8x1(float *Out, const float *In) {
  float Value = In[threadX()];
  for (int K = 0; K < 1; ++K)
    Value += Table[K * 32 % 512 + (Fast ? blockIdx.x : threadIdx.x) % 8];
  Out[threadX()] = Value;
}

KERNEL table8x64(float *Out, const float *In) {
  float Value = In[threadX()];
  for (int K = 0; K < 64; ++K)
    Value += Table[K * 32 % 512 + (Fast ? blockIdx.x : threadIdx.x) % 8];
  Out[threadX()] = Value;
}

KERNEL table32x64(float *Out, const float *In) {
  float Value = In[threadX()];
  for (int K = 0; K < 64; ++K)
    Value += Table[K * 32 % 512 + (Fast ? blockIdx.x : threadIdx.x) % 32];
  Out[threadX()] = Value;
}

int main() {
  float *A = newBuffer<float>(), *B = newBuffer<float>(),
        *C = newBuffer<float>();
  PAIR(load2, 1 << 15, 256, A, B);
  PAIR(store2, 1 << 15, 256, A, B);
  PAIR(load4, 1 << 15, 256, A, B);
  PAIR(store4, 1 << 15, 256, A, B);
  PAIR(load8, 1 << 15, 256, A, B);
  PAIR(store8, 1 << 15, 256, A, B);
  PAIR(load32, 1 << 15, 256, A, B);
  PAIR(store32, 1 << 15, 256, A, B);
  PAIR(readRecord8, 1 << 14, 256, A, B);
  PAIR(readRecord16, 1 << 14, 256, A, B);
  PAIR(readRecord32, 1 << 14, 256, A, B);
  PAIR(writeRecord4, 1 << 14, 256, A, B);
  PAIR(writeRecord8, 1 << 14, 256, A, B);
  PAIR(writeRecord32, 1 << 14, 256, A, B);
  PAIR(writeTwoVectors, 1 << 14, 256, (float4 *)A, B);
  PAIR(columnLoad1024, dim3(32, 128), dim3(32, 8), A, B);
  PAIR(columnStore1024, dim3(32, 128), dim3(32, 8), A, B);
  PAIR(columnLoad8192, dim3(256, 1024), dim3(32, 8), A, B);
  PAIR(columnStore8192, dim3(256, 1024), dim3(32, 8), A, B);
  PAIR(rowSums262144, 1024, 256, A, B);
  PAIR(rowSums4096, 16, 256, A, B);
  PAIR(rowSums32768, 128, 256, A, B);
  PAIR(rowCopies, 64, 256, A, B);
  PAIR(product, dim3(32, 32), dim3(32, 32), A, B, C);
  PAIR(busy50, 1 << 15, 256, A, B);
  PAIR(busy400, 1 << 15, 256, A, B);
  PAIR(banks2x256, 1 << 15, 256, A, B);
  PAIR(banks8x16, 1 << 15, 256, A, B);
  PAIR(banks32x2, 1 << 15, 256, A, B);
  PAIR(banks32x256, 1 << 15, 256, A, B);
  PAIR(tile, dim3(256, 256), dim3(32, 8), A, B);
  PAIR(tree, 1 << 16, 256, A, B);
  PAIR(table32x1, 1 << 15, 256, A, B);
  PAIR(table8x1, 1 << 15, 256, A, B);
  PAIR(table8x64, 1 << 15, 256, A, B);
  PAIR(table32x64, 1 << 15, 256, A, B);
}
