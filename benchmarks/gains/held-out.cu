// Pairs that the time model is judged on. Fit no constant to these.

#include "Pairs.cuh"

__constant__ float Weights[256];

KERNEL addMatrices(float *Out, const float *In, const float *Other) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  Out[Row * 4096 + Column] =
      In[Row * 4096 + Column] + Other[Row * 4096 + Column];
}

KERNEL scaleMatrix(float *Out) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  Out[Row * 6016 + Column] *= 3;
}

KERNEL fillMatrix(float *Out) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  Out[Row * 5120 + Column] = Row + Column;
}

KERNEL jacobi(float *Out, const float *In) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  int At = (Row + 1) * 4100 + Column + 1;
  Out[At] = (In[At - 1] + In[At + 1] + In[At - 4100] + In[At + 4100]) / 4;
}

KERNEL blur(float *Out, const float *In) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  float Sum = 0;
  for (int Y = 0; Y < 5; ++Y)
    for (int X = 0; X < 5; ++X)
      Sum += In[(Row + Y) * 3104 + Column + X];
  Out[Row * 3072 + Column] = Sum / 25;
}

KERNEL addDoubles(double *Out, const double *In) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  Out[Row * 3072 + Column] += In[Row * 3072 + Column];
}

KERNEL threshold(unsigned char *Out, const unsigned char *In) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  Out[Row * 8192 + Column] = In[Row * 8192 + Column] > 99;
}

KERNEL mandelbrot(float *Out) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  float X = 0, Y = 0;
  for (int K = 0; K < 200; ++K) {
    float Next = X * X - Y * Y + Row * 1e-4f;
    Y = 2 * X * Y + Column * 1e-4f;
    X = Next;
  }
  Out[Row * 2048 + Column] = X;
}

KERNEL smallProduct(float *Out, const float *In, const float *Other) {
  int Row = Fast ? threadY() : threadX(), Column = Fast ? threadX() : threadY();
  float Sum = 0;
  for (int K = 0; K < 512; ++K)
    Sum += In[Row * 512 + K] * Other[K * 512 + Column];
  Out[Row * 512 + Column] = Sum;
}

KERNEL productByRows(float *Out, const float *In, const float *Other) {
  int Row = threadY(), Column = threadX();
  float Sum = 0;
  for (int K = 0; K < 768; ++K)
    Sum +=
        In[Row * 768 + K] * Other[Fast ? K * 1536 + Column : Column * 768 + K];
  Out[Row * 1536 + Column] = Sum;
}

KERNEL distances(float *Out, const float *In) {
  int A = threadY(), B = threadX();
  float Sum = 0;
  for (int K = 0; K < 48; ++K) {
    float Gap = In[A * 48 + K] - In[Fast ? K * 4096 + B : B * 48 + K];
    Sum += Gap * Gap;
  }
  Out[A * 4096 + B] = Sum;
}

KERNEL matrixVector(float *Out, const float *In, const float *Other) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 16384 + Item : Item * Length + K;
  };
  int Item = threadX();
  float Sum = 0;
  for (int K = 0; K < 4096; ++K)
    Sum += In[At(Item, K, 4096)] * Other[K];
  Out[Item] = Sum;
}

KERNEL rowMaxima(float *Out, const float *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 1048576 + Item : Item * Length + K;
  };
  int Item = threadX();
  float Most = 0;
  for (int K = 0; K < 100; ++K)
    Most = fmaxf(Most, In[At(Item, K, 100)]);
  Out[Item] = Most;
}

KERNEL prefixSums(float *Out, const float *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 65536 + Item : Item * Length + K;
  };
  int Item = threadX();
  float Sum = 0;
  for (int K = 0; K < 512; ++K)
    Out[At(Item, K, 512)] = Sum += In[At(Item, K, 512)];
}

KERNEL softmax(float *Out, const float *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 131072 + Item : Item * Length + K;
  };
  int Item = threadX();
  float Sum = 0;
  for (int K = 0; K < 256; ++K)
    Sum += __expf(In[At(Item, K, 256)]);
  for (int K = 0; K < 256; ++K)
    Out[At(Item, K, 256)] = __expf(In[At(Item, K, 256)]) / Sum;
}

KERNEL nearestCentre(float *Out, const float *In, const float *Other) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 524288 + Item : Item * Length + K;
  };
  int Item = threadX();
  float Best = 1e9;
  for (int Centre = 0; Centre < 8; ++Centre) {
    float Sum = 0;
    for (int K = 0; K < 34; ++K)
      Sum += fabsf(In[At(Item, K, 34)] - Other[Centre * 34 + K]);
    Best = fminf(Best, Sum);
  }
  Out[Item] = Best;
}

KERNEL clearRows(float *Out) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 262144 + Item : Item * Length + K;
  };
  int Item = threadX();
  for (int K = 0; K < 96; ++K)
    Out[At(Item, K, 96)] = 0;
}

KERNEL checksums(float *Out, const unsigned char *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 1048576 + Item : Item * Length + K;
  };
  int Item = threadX();
  unsigned Hash = 0;
  for (int K = 0; K < 256; ++K)
    Hash = Hash * 31 + In[At(Item, K, 256)];
  Out[Item] = Hash;
}

KERNEL latticeCollide(float *Out, const float *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 2097152 + Item : Item * Length + K;
  };
  int Item = threadX();
  float Cells[19], Sum = 0;
  for (int K = 0; K < 19; ++K)
    Sum += Cells[K] = In[At(Item, K, 19)];
  for (int K = 0; K < 19; ++K)
    Out[At(Item, K, 19)] = Cells[K] * 0.9f + Sum / 190;
}

KERNEL moveParticles(float *Out) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 4194304 + Item : Item * Length + K;
  };
  int Item = threadX();
  for (int K = 0; K < 3; ++K)
    Out[At(Item, K, 10)] += Out[At(Item, K + 3, 10)];
}

KERNEL totalMass(float *Out, const float *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 8388608 + Item : Item * Length + K;
  };
  int Item = threadX();
  Out[Item] = In[At(Item, 6, 7)] * 2;
}

KERNEL setAlpha(float *Out) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 16777216 + Item : Item * Length + K;
  };
  int Item = threadX();
  Out[At(Item, 3, 4)] = 1;
}

KERNEL magnitudes(float *Out, const float *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 16777216 + Item : Item * Length + K;
  };
  int Item = threadX();
  Out[Item] = hypotf(In[At(Item, 0, 2)], In[At(Item, 1, 2)]);
}

KERNEL moveColours(float *Out, const float *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 8388608 + Item : Item * Length + K;
  };
  int Item = threadX();
  for (int K = 0; K < 3; ++K)
    Out[At(Item, K, 3)] = In[At(Item, K, 3)] * 2;
}

KERNEL smallSolves(double *Out, const double *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 1048576 + Item : Item * Length + K;
  };
  int Item = threadX();
  double Last = 0;
  for (int K = 0; K < 16; ++K)
    Out[At(Item, K, 16)] = Last = In[At(Item, K, 16)] - Last * 0.5;
}

KERNEL chunks(float *Out, const float *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 65536 + Item : Item * Length + K;
  };
  int Item = threadX();
  for (int K = 0; K < 256; ++K)
    Out[At(Item, K, 256)] += 2 * In[At(Item, K, 256)];
}

KERNEL fewRows(float *Out, const float *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 2048 + Item : Item * Length + K;
  };
  int Item = threadX();
  float Sum = 0;
  for (int K = 0; K < 8000; ++K)
    Sum += In[At(Item, K, 8000)] * In[At(Item, K, 8000)];
  Out[Item] = sqrtf(Sum);
}

KERNEL vectorRecords(float4 *Out, const float4 *In) {
  auto At = [](int Item, int K, int Length) {
    return Fast ? K * 2097152 + Item : Item * Length + K;
  };
  int Item = threadX();
  for (int K = 0; K < 4; ++K)
    Out[At(Item, K, 4)] = In[At(Item, K, 4)];
}

KERNEL columnPerBlock(float *Out, const float *In) {
  float Sum = 0;
  for (int K = threadIdx.x; K < 4096; K += 256)
    Sum += In[Fast ? blockIdx.x * 4096 + K : K * 8192 + blockIdx.x];
  Out[threadX()] = Sum;
}

KERNEL toChannelsLast(float *Out, const float *In) {
  int Pixel = threadX();
  Out[Fast ? (blockIdx.y << 19) + Pixel : Pixel * 64 + blockIdx.y] =
      In[(blockIdx.y << 19) + Pixel];
}

KERNEL sweepInDepth(float *Out, const float *In) {
  for (int Z = 0; Z < 320; ++Z) {
    int At = Fast ? (Z * 320 + threadY()) * 320 + threadX()
                  : (threadX() * 320 + threadY()) * 320 + Z;
    Out[At] = In[At] + Z;
  }
}

KERNEL transpose16(float *Out, const float *In) {
  __shared__ float Tile[16][Fast ? 16 + 1 : 16];
  Tile[threadIdx.y][threadIdx.x] = In[threadY() * 4096 + threadX()];
  __syncthreads();
  Out[(blockIdx.x * 16 + threadIdx.y) * 4096 + blockIdx.y * 16 + threadIdx.x] =
      Tile[threadIdx.x][threadIdx.y];
}

KERNEL transposeDoubles(double *Out, const double *In) {
  __shared__ double Tile[32][Fast ? 32 + 1 : 32];
  Tile[threadIdx.y][threadIdx.x] = In[threadY() * 4096 + threadX()];
  __syncthreads();
  Out[(blockIdx.x * 32 + threadIdx.y) * 4096 + blockIdx.y * 32 + threadIdx.x] =
      Tile[threadIdx.x][threadIdx.y];
}

KERNEL tiledProduct(float *Out, const float *In, const float *Other) {
  __shared__ float Left[32][32], Right[32][Fast ? 33 : 32];
  int X = threadIdx.x, Y = threadIdx.y;
  float Sum = 0;
  for (int From = 0; From < 1024; From += 32) {
    Left[Y][X] = In[threadY() * 1024 + From + X];
    Right[Y][X] = Other[(blockIdx.x * 32 + Y) * 1024 + From + X];
    __syncthreads();
    for (int K = 0; K < 32; ++K)
      Sum += Left[Y][K] * Right[X][K];
    __syncthreads();
  }
  Out[threadY() * 1024 + threadX()] = Sum;
}

KERNEL privateBins(float *Out, const float *In) {
  __shared__ float Bins[128 * 64];
  auto At = [](int Bin) {
    return Fast ? Bin * 128 + threadIdx.x : threadIdx.x * 64 + Bin;
  };
  for (int Bin = 0; Bin < 64; ++Bin)
    Bins[At(Bin)] = In[(Bin << 20) + threadX()];
  __syncthreads();
  float Sum = 0;
  for (int Bin = 0; Bin < 64; ++Bin)
    Sum += Bins[At(Bin * 5 % 64)] * Bin;
  Out[threadX()] = Sum;
}

KERNEL upSweep(float *Out, const float *In) {
  __shared__ float Sums[2048 + 64];
  auto At = [](int I) { return Fast ? I + I / 32 : I; };
  int T = threadIdx.x;
  Sums[At(T)] = In[blockIdx.x * 2048 + T];
  Sums[At(T + 1024)] = In[blockIdx.x * 2048 + T + 1024];
  for (int Live = 1024, Step = 1; Live; Live /= 2, Step *= 2) {
    __syncthreads();
    if (T < Live)
      Sums[At(Step * (2 * T + 2) - 1)] += Sums[At(Step * (2 * T + 1) - 1)];
  }
  __syncthreads();
  Out[threadX()] = Sums[At(T)];
}

KERNEL decimate(float *Out, const float *In) {
  __shared__ float Window[1280];
  for (int I = threadIdx.x; I < 1280; I += 256)
    Window[I] = In[blockIdx.x * 1024 + I];
  __syncthreads();
  float Sum = 0;
  for (int Tap = 0; Tap < 63; ++Tap)
    Sum += Window[threadIdx.x * (Fast ? 1 : 4) + Tap * 3] * Tap;
  Out[threadX()] = Sum;
}

KERNEL rowTotals(float *Out, const float *In) {
  __shared__ float Tile[64][Fast ? 65 : 64];
  for (int Row = 0; Row < 64; ++Row)
    Tile[Row][threadIdx.x] = In[(blockIdx.y * 64 + Row) * 8192 + threadX()];
  __syncthreads();
  float Sum = 0;
  for (int K = 0; K < 64; ++K)
    Sum += Tile[threadIdx.x][K * 7 % 64];
  Out[blockIdx.y * 8192 + threadX()] = Sum;
}

KERNEL weighChannels(float *Out, const float *In) {
  Out[threadX()] =
      In[threadX()] * Weights[(Fast ? blockIdx.x : threadIdx.x) % 16] +
      Weights[64 + (Fast ? blockIdx.x : threadIdx.x) % 16];
}

KERNEL cosineTransform(float *Out, const float *In) {
  float Sum = 0;
  for (int K = 0; K < 8; ++K)
    Sum += In[threadX() / 8 * 8 + K] *
           Weights[K * 8 + (Fast ? blockIdx.x : threadIdx.x) % 8];
  Out[threadX()] = Sum;
}

int main() {
  float *A = newBuffer<float>(), *B = newBuffer<float>(),
        *C = newBuffer<float>();
  PAIR(addMatrices, dim3(256, 256), dim3(16, 16), A, B, C);
  PAIR(scaleMatrix, dim3(188, 1504), dim3(32, 4), A);
  PAIR(fillMatrix, dim3(160, 160), dim3(32, 32), A);
  PAIR(jacobi, dim3(128, 512), dim3(32, 8), A, B);
  PAIR(blur, dim3(192, 192), dim3(16, 16), A, B);
  PAIR(addDoubles, dim3(96, 384), dim3(32, 8), (double *)A, (double *)B);
  PAIR(threshold, dim3(256, 1024), dim3(32, 8), (unsigned char *)A,
       (unsigned char *)B);
  PAIR(mandelbrot, dim3(64, 256), dim3(32, 8), A);
  PAIR(smallProduct, dim3(32, 32), dim3(16, 16), A, B, C);
  PAIR(productByRows, dim3(48, 192), dim3(32, 8), A, B, C);
  PAIR(distances, dim3(128, 512), dim3(32, 8), A, B);
  PAIR(matrixVector, 128, 128, A, B, C);
  PAIR(rowMaxima, 4096, 256, A, B);
  PAIR(prefixSums, 512, 128, A, B);
  PAIR(softmax, 512, 256, A, B);
  PAIR(nearestCentre, 2048, 256, A, B, C);
  PAIR(clearRows, 1024, 256, A);
  PAIR(checksums, 4096, 256, A, (unsigned char *)B);
  PAIR(latticeCollide, 16384, 128, A, B);
  PAIR(moveParticles, 16384, 256, A);
  PAIR(totalMass, 32768, 256, A, B);
  PAIR(setAlpha, 65536, 256, A);
  PAIR(magnitudes, 65536, 256, A, B);
  PAIR(moveColours, 32768, 256, A, B);
  PAIR(smallSolves, 8192, 128, (double *)A, (double *)B);
  PAIR(chunks, 256, 256, A, B);
  PAIR(fewRows, 32, 64, A, B);
  PAIR(vectorRecords, 8192, 256, (float4 *)A, (float4 *)B);
  PAIR(columnPerBlock, 8192, 256, A, B);
  PAIR(toChannelsLast, dim3(2048, 64), 256, A, B);
  PAIR(sweepInDepth, dim3(10, 40), dim3(32, 8), A, B);
  PAIR(transpose16, dim3(256, 256), dim3(16, 16), A, B);
  PAIR(transposeDoubles, dim3(128, 128), dim3(32, 32), (double *)A,
       (double *)B);
  PAIR(tiledProduct, dim3(32, 32), dim3(32, 32), A, B, C);
  PAIR(privateBins, 8192, 128, A, B);
  PAIR(upSweep, 16384, 1024, A, B);
  PAIR(decimate, 32768, 256, A, B);
  PAIR(rowTotals, dim3(128, 128), dim3(64, 1), A, B);
  PAIR(weighChannels, 1 << 16, 256, A, B);
  PAIR(cosineTransform, 1 << 16, 256, A, B);
}
