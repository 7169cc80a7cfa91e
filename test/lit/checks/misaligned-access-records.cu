// RUN: %check(misaligned-access)

__global__ void odd(float4 *out, const float *table, const int *kinds) {
  const float *record = table + kinds[threadIdx.x] * 6;
  out[threadIdx.x] = *reinterpret_cast<const float4 *>(record);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} at byte 24 of 'record'{{.*}} records of 24 bytes that data picks [misaligned-access]
}

__global__ void even(float4 *out, const float *table, const int *kinds) {
  const float *record = table + kinds[threadIdx.x] * 8;
  out[threadIdx.x] = *reinterpret_cast<const float4 *>(record + 4);
}

// Whoever made the offsets may have rounded them.
__global__ void offsets(float4 *out, const float *table, const int *starts) {
  out[threadIdx.x] = *reinterpret_cast<const float4 *>(table + starts[threadIdx.x]);
}

void run(float4 *out, const float *table, const int *picks) {
  odd<<<1, 32>>>(out, table, picks);
  even<<<1, 32>>>(out, table, picks);
  offsets<<<1, 32>>>(out, table, picks);
}
