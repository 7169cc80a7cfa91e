// With Thrust's host back end, a device_vector is host memory.
// silent: wrong-memory-space
// options: -- -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP
#include <thrust/device_vector.h>
int main() { thrust::device_vector<int> v(4); int *p = thrust::raw_pointer_cast(v.data()); return p[0]; }
