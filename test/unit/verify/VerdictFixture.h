// Judges a finding by records that a test writes.

#ifndef CUDAMEM_TEST_UNIT_VERIFY_VERDICTFIXTURE_H
#define CUDAMEM_TEST_UNIT_VERIFY_VERDICTFIXTURE_H

#include "runtime-verify/verdicts/Methods.h"

#include <gmock/gmock.h>

namespace cudamem {

/// Reads records written with `'` for `"`, `;` between them and OK for success.
inline std::vector<Record> records(llvm::StringRef Short) {
  std::string Text = llvm::join(llvm::split(Short, "OK"), "CUDA_SUCCESS");
  llvm::replace(Text, '\'', '"');
  llvm::replace(Text, ';', '\n');
  return parseRecords(Text + "\n");
}

class Verdicts : public testing::Test {
protected:
  Verdicts() {
    F.Evidence.Launch = {.Site = Place()};
    F.Evidence.Access = {.Lanes = {.Active = AllLanes, .Width = 4}};
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      F.Evidence.Access->Lanes.Addresses[Lane] = 4096 + Lane * 128;
    F.Evidence.OtherAccess.emplace();
    F.Evidence.SharedSize = {.DynamicBytes = 60000, .LimitBytes = 49152};
    F.Evidence.Size = {.Bytes = 128, .LimitBytes = 1000};
    F.Evidence.Peer.emplace();
  }

  void about(llvm::StringRef Check, llvm::StringRef Kind) {
    F.Check = Check;
    F.Kind = Kind;
  }

  /// Events with `stack=here` come from the finding's line, by way of its
  /// allocation's. Those with `stack=other` come from the earlier work's.
  void run(const std::string &Events, bool Succeeded = true) {
    Program = records("stack stack=here line=x.h:3 line=a.cu:7;"
                      "stack stack=other line=a.cu:20;" +
                      Events +
                      (Succeeded ? ";ended succeeded=1 how='exited'"
                                 : ";ended how='ran past the time limit'"));
  }

  void expect(Verdict Result, const std::string &Detail,
              const std::string &Results = "") {
    Record Probe = records("probe findingFile=a.cu findingLines='7 7 6 7' "
                           "earlierFile=a.cu earlierLines='20 20 20 20' "
                           "allocationFile=x.h allocationLines='3 3 3 3' "
                           "block='256 1 1' optIn=300000")[0];
    Record Machine = records("gpu " + Gpu +
                             " sharedPerBlock=232448 "
                             "blocksPerMultiprocessor=32 "
                             "threadsPerMultiprocessor=2048 "
                             "registersPerMultiprocessor=65536")[0];
    Verification V =
        methodFor(F)->Judge({F, Probe, Machine, records(Results), Program});
    EXPECT_EQ(V.Result, Result) << V.Detail;
    EXPECT_THAT(V.Detail, testing::HasSubstr(Detail));
  }

  Finding F;
  std::string Gpu = "count=1";
  std::vector<Record> Program;
};

} // namespace cudamem

#endif
