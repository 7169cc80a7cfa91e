#include "runtime-verify/probes/runner/Process.h"
#include "runtime-verify/probes/runner/Summaries.h"

#include <gmock/gmock.h>

namespace cudamem {
namespace {

TEST(Records, KeepAnyText) {
  std::string Odd = "a \"b\"\\\n\xff=c";
  std::vector<Record> Read =
      parseRecords(Record("x").add("k", Odd).add("k", "").add("n", -5).line());
  ASSERT_EQ(Read.size(), 1U);
  EXPECT_THAT(Read[0].all("k"), testing::ElementsAre(Odd, ""));
  EXPECT_EQ(Read[0].number("n"), -5);
}

TEST(Records, DropOneThatIsCutShort) {
  std::string Line = Record("copy").add("bytes", 4096).line();
  for (size_t Kept = 0; Kept < Line.size(); ++Kept)
    EXPECT_EQ(parseRecords(Line + Line.substr(0, Kept)).size(), 1U) << Kept;
}

TEST(Process, TellsHowACommandEnded) {
  auto Run = [](std::vector<std::string> Words, int64_t Seconds = 60) {
    return runCommand({std::move(Words), "", "/dev/null", Seconds, {"X=3"}})
        .describe();
  };
  EXPECT_EQ(Run({"sh", "-c", "exit $X"}), "exited with status 3");
  EXPECT_EQ(Run({"test", "$X; y", "=", "3"}), "exited with status 1");
  EXPECT_EQ(Run({"/no/such/program"}), "could not be started");
  EXPECT_EQ(Run({"sleep", "600"}, 0), "ran past the time limit");
}

/// Lane `i` is at `First + 4 * i`.
TracedRequest request(const Record &Site, uint32_t Warp, uint64_t First) {
  TracedRequest R{
      .Entry = {.Active = ~0U, .Warp = Warp, .Weight = 2, .Width = 4},
      .Site = &Site,
      .Object = "tile",
      .Origin = 1024};
  for (uint64_t Lane = 0; Lane < TraceLanes; ++Lane)
    R.Entry.Addresses[Lane] = First + 4 * Lane;
  return R;
}

const Record Read = Record("site").add("first", 1);

TEST(Summaries, JoinRequestsThatCostTheSame) {
  Trace T{request(Read, 0, 1024), request(Read, 1, 4096),
          request(Read, 2, 1020)};
  std::vector<Record> Patterns = summarisePatterns(T);
  ASSERT_EQ(Patterns.size(), 2U);
  EXPECT_EQ(Patterns[0].number("count"), 4);
  EXPECT_EQ(Patterns[1].number("offsets"), 124);
  Record Extent = summariseExtents(T).at(0);
  EXPECT_EQ(Extent.number("begin"), -4);
  EXPECT_EQ(Extent.number("end"), 3200);
  EXPECT_EQ(summariseReuse(T).at(0).number("distinct"), 65);
}

TEST(Summaries, FindTheFirstMisalignedAddress) {
  Trace T{request(Read, 0, 1024)};
  EXPECT_EQ(summariseAlignment(T).at(0).Tag, "aligned");
  T[0].Entry.Addresses[9] += 3;
  EXPECT_EQ(summariseAlignment(T).at(0).number("remainder"), 3);
  T[0].Entry.Active = 1;
  EXPECT_EQ(summariseAlignment(T).at(0).Tag, "aligned");
  EXPECT_THAT(summariseAlignment({}), testing::IsEmpty());
}

TEST(Summaries, HoldLanesToTheWitness) {
  Record Probe("probe");
  Probe.add("warp", 1).add("width", 4).add("active", 3).add("lanes", "-64 -60");
  auto Masks = [&](uint64_t First) {
    Record Lanes = summariseLanes({request(Read, 1, First)}, Probe).at(0);
    return Numbers{Lanes.number("made"), Lanes.number("matched"),
                   Lanes.number("unwrapped")};
  };
  TracedRequest Moved = request(Read, 1, 960);
  EXPECT_FALSE(repeatsWitness(Moved, Probe));
  Moved.Entry.Active = 3;
  EXPECT_TRUE(repeatsWitness(Moved, Probe));
  Moved.Entry.Addresses[1] += 4;
  EXPECT_FALSE(repeatsWitness(Moved, Probe));
  EXPECT_EQ(Masks(960), (Numbers{3, 3, 0}));
  EXPECT_EQ(Masks(964), (Numbers{3, 0, 0}));
  EXPECT_EQ(Masks(960 + (4ULL << 32)), (Numbers{3, 0, 3}));
  EXPECT_THAT(summariseLanes({request(Read, 0, 960)}, Probe),
              testing::IsEmpty());
}

} // namespace
} // namespace cudamem
