#include "test/unit/analysis/Programs.h"

#include "analysis/Analysis.h"
#include "analysis/frontend/HostHeaders.h"
#include "analysis/frontend/Parse.h"
#include "checks/Analyse.h"

#include "gtest/gtest.h"

namespace cudamem {

Facts runFile(const std::string &Source) {
  static const ParseSetup Setup({}, DefaultTarget,
                                llvm::cantFail(findToolkit("")),
                                llvm::cantFail(findHostHeaders()));
  Overlay Texts = {{"/a.cu", Source}};
  auto Files = llvm::makeIntrusiveRefCnt<RecordingFiles>(sourceFiles(Texts),
                                                         Setup.libraryDirs());
  Facts Found;
  Report Errors = llvm::cantFail(
      parse({Setup, *Files, "/a.cu", Source}, [&](const ParsedUnit &Parsed) {
        Found = gatherFacts(Parsed, {});
        return Report();
      }));
  for (const Skipped &Error : Errors.Skips)
    ADD_FAILURE() << Error.Reason;
  return Found;
}

Profile runKernel(const std::string &Body) {
  return runFile("__global__ void k(float *a, int *b, int n) { int t = "
                 "threadIdx.x; " +
                 Body + R"( }
    int main() {
      float *a;
      int *b;
      cudaMalloc(&a, 256 * sizeof(float));
      cudaMalloc(&b, 256 * sizeof(int));
      k<<<1, 64>>>(a, b, 64);
    })")
      .Profiles.at(0);
}

Facts runHost(const std::string &Body) {
  return runFile(R"(
    __global__ void reads(const float *p) { printf("%f", p[threadIdx.x]); }
    __global__ void writes(float *p) { p[threadIdx.x] = 1; }
    void unseen(const void * = nullptr);
    #define up() cudaMemcpy(d, h, 1024, cudaMemcpyHostToDevice)
    #define down() cudaMemcpy(h, d, 1024, cudaMemcpyDeviceToHost)
    int main(int argc, char **) {
      float *d, *h = (float *)malloc(1024);
      cudaMalloc(&d, 1024);
      )" + Body + "}");
}

std::vector<std::string> findingsIn(const Facts &All) {
  std::vector<std::string> Names;
  for (const Finding &F : judge(All).Findings)
    Names.push_back(F.Check + "/" + F.Kind);
  return Names;
}

} // namespace cudamem
