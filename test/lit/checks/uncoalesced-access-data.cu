// Addresses that data chooses, and lanes that it turns away.
// RUN: %check(uncoalesced-access)

__global__ void gather(float *x, const float *y, const int *index) {
  x[threadIdx.x] = y[index[threadIdx.x]];
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: note: {{.*}} reading 'y': 32 sectors {{.*}}, if the loaded indices are scattered [{{.*}}]
}

__global__ void substitute(unsigned char *text, const unsigned char *table) {
  text[threadIdx.x] = table[text[threadIdx.x]];
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: note: {{.*}} reading 'table': 8 sectors {{.*}}]
}

__global__ void sparseRows(float *y, const float *values, const int *starts) {
  float sum = 0;
  for (int k = starts[threadIdx.x]; k < starts[threadIdx.x + 1]; ++k)
    sum += values[k];
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: note: {{.*}} reading 'values'{{.*}}]
  // CHECK-DAG: :[[@LINE-2]]:{{[0-9]+}}: note: each lane walks its own row from a loaded start
  y[threadIdx.x] = sum;
}

__global__ void afterGuard(int *table, const int *chosen) {
  if (chosen[threadIdx.x] < 0)
    return;
  for (int k = 0; k < 64; ++k)
    table[threadIdx.x * 64 + k] = k;
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} writing 'table'{{.*}}]
}
