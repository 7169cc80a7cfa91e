// RUN: cudamem-lint %s -- -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP | FileCheck %s --check-prefix=HOST
// RUN: not cudamem-lint %s | FileCheck %s --check-prefix=GPU
// HOST: no findings
// GPU: error: host code dereferences
#include <thrust/device_vector.h>

int main() {
  thrust::device_vector<int> values(4);
  return *thrust::raw_pointer_cast(values.data());
}
