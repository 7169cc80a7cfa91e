// The records follow what the probes wrote on an H100, cut down to the fields
// that count. Those of two GPUs are written from the driver's documentation.

#include "test/unit/verify/VerdictFixture.h"

namespace cudamem {
namespace {

using enum Verdict;

std::string requests(int Site, int64_t Stride, int Count = 1) {
  Numbers Offsets;
  for (int64_t Lane = 0; Lane < WarpSize; ++Lane)
    Offsets.push_back(Lane * Stride);
  return Record("requests")
      .add("site", Site)
      .add("count", Count)
      .add("active", AllLanes)
      .add("offsets", Offsets)
      .line();
}

const std::string Flagged = "site first=1 width=4;";
const std::string Elsewhere = "site first=0 width=4;";

TEST_F(Verdicts, Sectors) {
  about("uncoalesced-access", "strided");
  expect(Confirmed, "32 sectors a request where 4", Flagged + requests(0, 128));
  expect(Refuted, "4 sectors a request where 4", Flagged + requests(0, 4));
  expect(Refuted, "1 sector a request", Flagged + requests(0, 0));
  expect(Refuted, "4.3 sectors",
         Flagged + requests(0, 128) + requests(0, 4, 99));
}

TEST_F(Verdicts, CleanNeighbourOnTheLineDoesNotDilute) {
  about("uncoalesced-access", "strided");
  expect(Confirmed, "8 sectors",
         Flagged + Flagged + requests(0, 4, 50) + requests(1, 8));
}

TEST_F(Verdicts, MovedAccessCountsOnlyWithTheWitnessStrides) {
  about("uncoalesced-access", "strided");
  expect(Confirmed, "32 sectors", Elsewhere + requests(0, 128));
  expect(Inconclusive, "no such instruction", Elsewhere + requests(0, 64));
}

TEST_F(Verdicts, WrongAssumptionIsRefutedByAllRealLaunches) {
  about("uncoalesced-access", "strided");
  std::string Trace =
      Flagged + Elsewhere + requests(0, 4) + requests(1, 128) + "traced run=0;";
  run("");
  expect(Refuted, "program's own launch", Trace + "observed distinct=1");
  expect(Inconclusive, "not all its launches", Trace + "observed distinct=9");
  run("", false);
  expect(Inconclusive, "not all its launches", Trace + "observed distinct=1");
}

TEST_F(Verdicts, SmallAssumedSizesRefuteNothingAboutLargeOnes) {
  about("uncoalesced-access", "strided");
  F.Evidence.Access->NeedsLargerSizes = true;
  expect(Inconclusive, "too small to tell", Flagged + requests(0, 4));
  expect(Confirmed, "32 sectors", Flagged + requests(0, 128));
}

TEST_F(Verdicts, ZeroedMemoryRefutesNothing) {
  about("uncoalesced-access", "strided");
  expect(Inconclusive, "depends on memory",
         "site first=1 width=4 dependsOnMemory=1;" + requests(0, 0));
  std::string OnOnes = "requests run=-1" + requests(0, 4).substr(8);
  expect(Inconclusive, "flags are 1", Flagged + OnOnes + "ones");
  expect(Inconclusive, "did not reach", Flagged + OnOnes);
  expect(Inconclusive, "did not reach", Flagged);
  expect(Inconclusive, "hung", Flagged + "failure reason=hung");
}

TEST_F(Verdicts, PassesAndTimes) {
  about("bank-conflict", "conflict");
  F.Evidence.Access->In = Space::Shared;
  expect(Confirmed,
         "32 passes a request where 1 would do; the kernel takes 134.8 us, and "
         "80.9 us with the fix: 1.7x",
         Flagged + requests(0, 128) +
             "kernel-times written=134800 fixed=80900");
  expect(Confirmed, "32 passes", Flagged + requests(0, 128) + "failure");
  expect(Refuted, "1 pass a request", Flagged + requests(0, 132));
  about("divergent-constant", "divergent");
  F.Evidence.Access->In = Space::Constant;
  expect(Confirmed, "32 passes", Flagged + requests(0, 4));
  expect(Refuted, "1 pass", Flagged + requests(0, 0));
}

TEST_F(Verdicts, OutputsOfAFix) {
  about("uncoalesced-access", "strided");
  std::string Wasteful = Flagged + requests(0, 128);
  expect(Confirmed, "the same outputs", Wasteful + "outputs same=1 varies=0");
  expect(Confirmed, "is withdrawn", Wasteful + "outputs same=0 varies=0");
  expect(Confirmed, "vary between runs", Wasteful + "outputs same=0 varies=1");
}

TEST_F(Verdicts, Rereads) {
  about("uncoalesced-access", "reread");
  expect(Confirmed, "32 times", "reuse reads=3200 distinct=100");
  expect(Refuted, "1 times", "reuse reads=100 distinct=100");
  expect(Inconclusive, "too long",
         "reuse reads=9 distinct=9;traced cutShort=1");
}

TEST_F(Verdicts, Bounds) {
  about("out-of-bounds", "access");
  expect(Confirmed, "4 to 259", "extent begin=4 end=260 bytes=256");
  expect(Confirmed, "-4 to", "extent begin=-4 end=8 bytes=256");
  expect(Refuted, "0 to 255", "extent begin=0 end=256 bytes=256");
  expect(Inconclusive, "not known", "extent begin=0 end=256 bytes=0");
}

TEST_F(Verdicts, KnownPartOnZeroedData) {
  about("out-of-bounds", "known-part");
  expect(Confirmed, "256 to 259",
         "extent begin=256 end=260 bytes=256 dependsOnMemory=1");
  expect(Inconclusive, "depends on memory",
         "extent begin=0 end=4 bytes=256 dependsOnMemory=1");
}

TEST_F(Verdicts, Tail) {
  about("out-of-bounds", "unguarded-tail");
  F.Evidence.Access->Lanes.Active = 7;
  expect(Confirmed, "bytes 4096 to 4355", "lanes made=7 matched=7");
  expect(Refuted, "do not store", "lanes made=1 matched=1");
  expect(Inconclusive, "too long", "lanes made=1 matched=1;traced cutShort=1");
  expect(Inconclusive, "other bytes", "lanes made=7 matched=1");
  expect(Inconclusive, "did not reach", Flagged);
}

TEST_F(Verdicts, Alignment) {
  about("misaligned-access", "access");
  F.Evidence.Access->Lanes.Width = 16;
  expect(Confirmed, "4 past a multiple of 16",
         "aligned width=16;misaligned width=16 remainder=4");
  expect(Refuted, "a multiple of 16", "aligned width=16");
  expect(Inconclusive, "only 4 bytes", "aligned width=4");
  expect(Inconclusive, "happens to start", "aligned width=16 startsOff=1");
  expect(Inconclusive, "on memory", "aligned width=16 dependsOnMemory=1");
  expect(Inconclusive, "too long", "aligned width=16;traced cutShort=1");
  expect(Inconclusive, "did not reach", Flagged);
}

TEST_F(Verdicts, WrappedIndex) {
  about("index-overflow", "index");
  F.Evidence.Access->Lanes.Active = 3;
  expect(Confirmed, "wrapped offsets", "lanes made=3 matched=3");
  expect(Refuted, "does not use", "lanes made=3 matched=1");
  expect(Inconclusive, "in 64 bits", "lanes made=3 matched=1 unwrapped=2");
  expect(Inconclusive, "too long", "lanes made=3;traced cutShort=1");
  expect(Inconclusive, "did not reach", Flagged + "lanes made=1 matched=1");
}

TEST_F(Verdicts, WrappedSize) {
  about("index-overflow", "size");
  std::string Allocates = "allocate stack=here call=cudaMalloc ";
  run(Allocates + "bytes=128 status=OK");
  expect(Inconclusive, "does not show");
  run(Allocates + "bytes=4294967424 status=NO_MEMORY");
  expect(Inconclusive, "fails with NO_MEMORY");
  run(Allocates + "bytes=-64 status=NO_MEMORY");
  expect(Confirmed, "is given -64 bytes");
  run("launch stack=here status=cudaErrorInvalidConfiguration outcome=OK");
  expect(Confirmed, "fails with");
  run("");
  expect(Inconclusive, "without showing");
}

TEST_F(Verdicts, OnlyARunWithTheInputsRefutesACall) {
  about("out-of-bounds", "copy");
  std::string UsersRun = "step program=command";
  run("fill stack=here bytes=64 toSpare=0");
  F.Evidence.Inputs.emplace();
  expect(Inconclusive, "did not have the finding's inputs");
  F.Evidence.Inputs->CommandLine.emplace();
  expect(Refuted, "fits", "step program=program-1");
  expect(Inconclusive, "did not have the finding's inputs", UsersRun);
  run("fill stack=here bytes=64 toSpare=-8");
  expect(Confirmed, "passes the end", UsersRun);
}

TEST_F(Verdicts, OnlyARunWithTheInputsRefutesALaunch) {
  std::string Fails = "launch status=BAD;";
  run("launch stack=here shared=60000 status=OK outcome=OK");
  for (auto [Check, Kind] : {std::pair("launch-limits", "grid-size"),
                             {"shared-memory-size", "missing-opt-in"}}) {
    about(Check, Kind);
    F.Evidence.Inputs.emplace();
    expect(Confirmed, "fails with BAD", Fails);
    F.Evidence.Inputs->CommandLine = {"9"};
    expect(Refuted, "succeed", Fails);
    expect(Confirmed, "fails with BAD", Fails + "step program=command");
  }
}

TEST_F(Verdicts, RacesAreConfirmedInTheirScope) {
  const std::string Race = "race threads='63 0' offset=8";
  about("missing-barrier", "pending-copy");
  expect(Confirmed, "byte 8 while thread 63's copy", Race);
  about("missing-barrier", "warp-race");
  expect(Confirmed, "no __syncwarp()", Race);
  expect(Inconclusive, "also synchronises", Race + " partialSync=1");
  about("data-race", "update");
  F.Evidence.OtherAccess->Warp = 1;
  expect(Confirmed, "threads 63 and 0 both access byte 8 with no barrier",
         Race);
  expect(Inconclusive, "also synchronises", "partial-barrier;" + Race);
  F.Evidence.OtherAccess->BlockIndex = {1, 0, 0};
  expect(Confirmed, "thread 0 of another", Race);
}

TEST_F(Verdicts, RacesAreRefutedOnlyByAWholeRun) {
  const std::string Made = "made first=2 second=2", Met = Made + " met=1";
  about("data-race", "read");
  expect(Refuted, "did not race", Met);
  expect(Inconclusive, "both accesses", "made first=2 second=0");
  expect(Inconclusive, "too long", Met + ";traced cutShort=1");
  expect(Inconclusive, "moved or merged", Made);
  expect(Inconclusive, "other threads", Met + " elsewhere=1");
  expect(Inconclusive, "path may depend", Met + ";data-branches");
  expect(Inconclusive, "address depends", Met + ";site dependsOnMemory=1");
  expect(Inconclusive, "not all blocks", Met + ";traced blocksLeft=2");
  about("missing-barrier", "race");
  F.Evidence.Access->In = Space::Shared;
  expect(Refuted, "did not race", Met + ";traced blocksLeft=2");
  F.Evidence.Launch->ShapesAssumed = true;
  expect(Inconclusive, "other sizes", Met);
  run("");
  const std::string Own = Made + ";observed distinct=1;traced";
  expect(Refuted, "own launch", Own);
  expect(Inconclusive, "not all blocks", Own + " blocksLeft=2");
}

TEST_F(Verdicts, FindingsWithNoProbeNameAnotherTool) {
  auto Advice = [&](llvm::StringRef Check, llvm::StringRef Kind) {
    about(Check, Kind);
    EXPECT_EQ(methodFor(F), nullptr);
    return whyNoMethod(F).split("--tool ").second.split(' ').first;
  };
  EXPECT_EQ(Advice("missing-barrier", "scratch-reuse"), "racecheck");
  EXPECT_EQ(Advice("uninitialised-memory", "local"), "");
}

TEST_F(Verdicts, Assembly) {
  about("shared-memory-size", "static-over-limit");
  expect(Confirmed, "73728 bytes",
         "assembly output='uses too much shared data (0x12000 bytes, 0xc000'");
  expect(Refuted, "36864", "assembly succeeded=1 output='1, 36864 bytes smem'");
  expect(Inconclusive, "syntax", "failure reason=syntax;assembly output=x");
  about("launch-limits", "constant-size");
  expect(Confirmed, "80000",
         "assembly output='too much global constant data (0x13880 bytes'");
  expect(Refuted, "accepts", "assembly succeeded=1");
  about("local-memory", "dynamic-index");
  expect(Confirmed, "128",
         "assembly succeeded=1 output='128 bytes stack frame'");
  expect(Refuted, "8", "assembly succeeded=1 output='8 bytes stack frame'");
}

TEST_F(Verdicts, DynamicSize) {
  about("shared-memory-size", "missing-opt-in");
  std::string Fails = "launch status=BAD;remedy status=OK";
  expect(Confirmed, "fails with BAD; after opting in it succeeds", Fails);
  expect(Refuted, "succeeds", "launch status=OK");
  run("launch stack=here status=BAD outcome=OK");
  expect(Confirmed, "the program's launch fails", Fails);
  run("launch stack=here shared=60000 status=OK outcome=OK");
  expect(Refuted, "the program's launch with 60000 bytes succeeds", Fails);
  run("launch stack=here shared=16 status=OK outcome=OK");
  expect(Inconclusive, "none so large", Fails);
  F.Evidence.SharedSize->Device = 1;
  expect(Inconclusive, "needs 2 GPUs", Fails);
}

TEST_F(Verdicts, LargerGpuThanTheTargetRefutesNothing) {
  about("shared-memory-size", "opt-in-over-limit");
  expect(Confirmed, "300000 bytes fails", "opt-in status=BAD");
  F.Evidence.SharedSize->LimitBytes = 101376;
  expect(Inconclusive, "more than the target", "opt-in status=OK");
  F.Evidence.SharedSize->LimitBytes = 232448;
  expect(Refuted, "succeeds", "opt-in status=OK");
}

TEST_F(Verdicts, OccupancyAndBlockSize) {
  about("shared-memory-size", "occupancy");
  expect(Confirmed, "2, of the 8",
         "attributes registers=32;occupancy blocks=2");
  expect(Refuted, "2, of the 2", "attributes registers=128;occupancy blocks=2");
  about("launch-limits", "block-size");
  expect(Confirmed, "256 threads", "launch status=BAD;remedy status=BAD");
  expect(Refuted, "succeeds", "launch status=OK");
}

TEST_F(Verdicts, PeerAccess) {
  about("peer-access", "no-access");
  std::string Faults = "remedy status=OK;launch status=ILLEGAL";
  expect(Inconclusive, "needs 2 GPUs", Faults);
  Gpu = "count=2";
  expect(Confirmed, "ILLEGAL; with access enabled it succeeds", Faults);
  expect(Refuted, "as it is", "remedy status=OK;launch status=OK");
  expect(Inconclusive, "fails too",
         "remedy status=ILLEGAL;launch status=ILLEGAL");
  expect(Confirmed, "cannot be peers",
         "remedy status=CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;launch status=BAD");
  run("launch stack=here gpu=0 device='0 0 64 64 8 1' status=OK outcome=BAD");
  expect(Confirmed, "runs on GPU 0 with memory of GPU 1", Faults);
  run("launch stack=here gpu=0 device='0 0 64 64 8 1' status=OK outcome=OK");
  expect(Refuted, "all succeed", Faults);
  about("peer-access", "foreign-stream");
  run("launch stack=here status=HANDLE outcome=OK");
  expect(Confirmed, "HANDLE; in its own GPU's stream it succeeds", Faults);
}

std::string copy(const std::string &Fields, const std::string &Stack = "here") {
  return "copy stack=" + Stack + " " + Fields +
         " bytes=8 status=OK nanoseconds=2000;";
}

TEST_F(Verdicts, UnchangedCopies) {
  about("redundant-transfer", "unchanged");
  expect(Inconclusive, "--verify-program; such a copy of 8 bytes takes 5 us",
         "copy-time bytes=8 nanoseconds=5000");
  std::string Same = copy("toContent=1 fromContent=1");
  std::string Changed = copy("toContent=1 fromContent=2");
  run(Changed + Same + Same);
  expect(Confirmed, "2 of 3 copies moved bytes that were already there, which "
                    "took 4 us");
  run(Changed + Changed + copy("toContent=1 fromContent=1", "other"));
  expect(Refuted, "0 of 2");
  run(Changed + Changed, false);
  expect(Inconclusive, "not seen to its end");
  run(Changed);
  expect(Inconclusive, "only once");
  run(copy("", "other"));
  expect(Inconclusive, "without showing this copy");
}

TEST_F(Verdicts, CallsAfterAKernelFaultMeanNothing) {
  about("wrong-memory-space", "copy-kind");
  run("launch stack=other outcome=ILLEGAL;" + copy("kind=2 toSpace=device"));
  expect(Inconclusive, "failed with ILLEGAL before");
}

TEST_F(Verdicts, FreshBuffersAndBounces) {
  about("redundant-transfer", "fresh-buffer");
  run(copy("fromContent=1") + copy("fromContent=1"));
  expect(Confirmed, "1 of 2");
  run(copy("fromContent=1") + copy("fromContent=2"));
  expect(Refuted, "0 of 2");
  about("redundant-transfer", "bounce");
  std::string Download = copy("to=64 fromContent=1", "other");
  run(Download + copy("from=64 fromContent=1"));
  expect(Confirmed, "1 of 1");
  run(Download + copy("from=64 fromContent=2"));
  expect(Refuted, "0 of 1");
}

TEST_F(Verdicts, OverwrittenCopies) {
  about("redundant-transfer", "overwritten");
  std::string Upload = copy("to=64 toSpace=device from=8");
  run(Upload + "fill to=64 bytes=8");
  expect(Confirmed, "1 of 1");
  run(Upload + copy("from=64", "other") + "fill to=64 bytes=8");
  expect(Refuted, "0 of 1");
  run(Upload + "launch argument=0 device='0 0 64 64 8 0';fill to=64 bytes=8");
  expect(Inconclusive, "may have read");
}

TEST_F(Verdicts, TransferNotes) {
  for (auto [Kind, Faulty, Fine] :
       {std::array{"constant-upload", "fromConstant=1", "fromConstant=0"},
        {"small-copies", "to=8", "to=99"},
        {"pageable-async", "fromSpace=pageable", "fromSpace=pinned"}}) {
    about("redundant-transfer", Kind);
    run(copy("to=0 fromConstant=0") + copy(Faulty));
    expect(Confirmed, "1 of 2");
    run(copy("to=0 fromConstant=0") + copy(Fine));
    expect(Refuted, "0 of 2");
  }
}

TEST_F(Verdicts, MemorySpaces) {
  about("wrong-memory-space", "host-memory-in-kernel");
  run("launch stack=here status=OK outcome=CUDA_ERROR_ILLEGAL_ADDRESS");
  expect(Confirmed, "ILLEGAL_ADDRESS");
  run("launch stack=here status=OK outcome=OK pageable='0 0 64'");
  expect(Refuted, "cannot reach");
  Gpu = "count=1 readsPageable=1";
  expect(Confirmed, "HMM or ATS");

  about("wrong-memory-space", "device-memory-on-host");
  run("crash stack=here signal=11", false);
  expect(Confirmed, "signal 11");
  run("covered file=a.cu lines='5 7'");
  expect(Refuted, "without a fault");
  run("covered file=a.cu lines='5 8'");
  expect(Inconclusive, "this line");

  about("wrong-memory-space", "copy-kind");
  run(copy("kind=2 fromSpace=pinned toSpace=device"));
  expect(Confirmed, "cudaMemcpyDeviceToHost is given pinned memory");
  run(copy("kind=1 fromSpace=managed toSpace=device"));
  expect(Refuted, "fits");
}

TEST_F(Verdicts, Frees) {
  about("wrong-memory-space", "wrong-free");
  run("free stack=here call=cudaFree space=pinned "
      "status=CUDA_ERROR_INVALID_VALUE");
  expect(Confirmed, "cudaFree of pinned memory fails");
  run("free stack=here status=OK");
  expect(Refuted, "accepts");

  about("wrong-memory-space", "use-after-free");
  std::string Allocate = "allocate address=64 bytes=8 status=OK;";
  std::string Free = "free address=64 status=OK;";
  std::string Use = "launch stack=here status=OK unmapped='0 0 68'";
  run(Allocate + Free + Use);
  expect(Confirmed, "freed memory");
  run(Allocate + Use);
  expect(Refuted, "only live memory");
  run(Allocate + Free + Allocate + Use);
  expect(Inconclusive, "later allocation");
  run(Allocate + "reset gpu=0 status=OK;" + Use);
  expect(Confirmed, "freed memory");
  run(Allocate + "reset gpu=1 status=OK;" + Use);
  expect(Refuted, "only live memory");
}

TEST_F(Verdicts, InvalidCalls) {
  about("out-of-bounds", "invalid-call");
  run("copy stack=here call=cudaMemcpy2D status=cudaErrorInvalidPitchValue");
  expect(Confirmed, "cudaMemcpy2D fails with cudaErrorInvalidPitchValue");
  run("copy stack=here status=CUDA_ERROR_NO_DEVICE");
  expect(Inconclusive, "NO_DEVICE");
  run("copy stack=other status=CUDA_ERROR_INVALID_VALUE");
  expect(Inconclusive, "without showing this call");

  about("wrong-memory-space", "invalid-call");
  run("fill stack=here call=cudaMemset toSpace=pageable status=OK");
  expect(Refuted, "cudaMemset succeeds");
  Gpu += " readsPageable=1";
  expect(Inconclusive, "reaches host memory");
}

TEST_F(Verdicts, CopyBoundsBudgetAndPingPong) {
  about("out-of-bounds", "copy");
  run(copy("toSpare=-44 toSpace=device"));
  expect(Confirmed, "device buffer by 44 bytes");
  run(copy("toSpare=0 fromSpare=0"));
  expect(Refuted, "fits");
  run(copy("toSpare=0"));
  expect(Inconclusive, "host buffer");
  run("fill stack=here bytes=64 toSpare=-8 toSpace=device");
  expect(Confirmed, "the fill passes the end");
  run("fill stack=here bytes=64 toSpare=0");
  expect(Refuted, "the fill fits");

  about("launch-limits", "device-budget");
  F.Evidence.Size->LimitBytes = 4;
  std::string First = "allocate address=1 bytes=3 status=OK;";
  run(First + "allocate bytes=3 status=NO_MEMORY");
  expect(Confirmed, "6 bytes");
  run(First + "free address=1 status=OK;" + First);
  expect(Refuted, "3 bytes");
  run(First + "reset status=OK;" + First);
  expect(Refuted, "3 bytes");

  about("managed-thrashing", "ping-pong");
  std::string Pulls = "launch stack=here migrated=65536;";
  run(Pulls + Pulls);
  expect(Confirmed, "2 of 2");
  run(Pulls + "launch stack=here migrated=0");
  expect(Refuted, "1 of 2");
}

} // namespace
} // namespace cudamem
