// RUN: %check(redundant-transfer)
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

__global__ void add(float *sum, const float *x) { sum[threadIdx.x] += x[threadIdx.x]; }

void assigned(float *sum) {
  thrust::host_vector<float> host(4096, 1.f);
  thrust::device_vector<float> x(4096);
  for (int step = 0; step < 100; ++step) {
    x = host;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'host' (16,384 bytes) sends the same data again in each iteration{{.*}}]
    add<<<1, 256>>>(sum, thrust::raw_pointer_cast(x.data()));
  }
}

void constructed(float *sum) {
  std::vector<float> host(4096, 1.f);
  for (int step = 0; step < 100; ++step) {
    thrust::device_vector<float> x(host.begin(), host.end());
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} into a new buffer each time{{.*}}]
    add<<<1, 256>>>(sum, x.data().get());
  }
}

void copiedBack() {
  thrust::host_vector<float> host(4096, 1.f);
  thrust::device_vector<float> x = host;
  thrust::copy(x.begin(), x.end(), host.begin());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} fetches data that the device never changed{{.*}}]
}

void changedOnDevice(float *sum) {
  thrust::host_vector<float> host(4096, 1.f);
  thrust::device_vector<float> x(4096);
  for (int step = 0; step < 100; ++step) {
    x = host;
    x[step] = 2;
    add<<<1, 256>>>(sum, thrust::raw_pointer_cast(&x[0]));
  }
  for (int step = 0; step < 100; ++step) {
    x = host;
    add<<<1, 256>>>(sum, thrust::raw_pointer_cast(x.data()));
    thrust::fill(x.begin() + 5, x.end(), 0.f);
  }
}
