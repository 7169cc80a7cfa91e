// RUN: %check(uncoalesced-access --arch=sm_100)
// RUN: cudamem-lint --all --by-place --fail-on=never --arch=sm_90 %s | FileCheck %s --check-prefix=NARROW
// Every spelling of an access is seen, at the width that the target has.
#define AT (o + 32 * threadIdx.x)
__global__ void commented(float *o) { float v; asm volatile("// load\n ld.global.f32 %0, /* at */ [%1];" : "=f"(v) : "l"(AT)); }
// CHECK: :[[@LINE-1]]:{{.*}}[uncoalesced-access]
__global__ void typeFirst(float *o) { asm volatile("red.global.v2.f32.add [%0], {%1,%1};" ::"l"(AT), "f"(1.f)); }
// CHECK: :[[@LINE-1]]:{{.*}}[uncoalesced-access]
__global__ void uniform(float *o) { float v; asm volatile("ldu.global.f32 %0, [%1];" : "=f"(v) : "l"(AT)); }
// CHECK: :[[@LINE-1]]:{{.*}}[uncoalesced-access]
__global__ void inAndOut(float *o) { float *p = AT; asm volatile("st.global.f32 [%0], %1;" : "+l"(p) : "f"(1.f)); }
// CHECK: :[[@LINE-1]]:{{.*}}[uncoalesced-access]

__global__ void eight(float *o) { asm volatile("st.global.v8.f32 [%0], {%1,%1,%1,%1,%1,%1,%1,%1};" ::"l"(o + 8 * threadIdx.x), "f"(1.f)); }
struct alignas(32) Four { double x, y, z, w; };
__global__ void wide(Four *o, const Four *in) { o[threadIdx.x] = in[threadIdx.x]; }
// NARROW: :[[@LINE-1]]:{{.*}}[uncoalesced-access]
