#include "analysis/interpreter/State.h"

#include "llvm/Support/ScopedPrinter.h"

#include "gmock/gmock.h"
#include <random>

namespace cudamem {

namespace {

/// Keeps what two paths agree on, and nothing else.
struct Flat final : Lattice {
  Value either(const Value &A, const Value &B, bool) override {
    Value Result = A;
    Result.Unknown = ~equalLanes(A, B);
    return Result;
  }
};

class Paths : public testing::Test {
protected:
  /// Enough to fill several pages.
  static constexpr unsigned Variables = 100;
  using Snapshot = std::vector<std::optional<int64_t>>;

  Paths() {
    Now.setLattice(Values);
    Now.start(AllLanes);
    for (unsigned Index = 0; Index < Variables; ++Index)
      Ids.push_back(Now.addZeroedRecord());
  }
  void set(unsigned Index, int64_t Bits) {
    Now.writeCell(addressOf(Ids[Index]), LongType.Bytes, Value::integer(Bits),
                  Now.active());
  }
  Value get(unsigned Index) {
    return Now.readCell(addressOf(Ids[Index]), LongType)
        .value_or(Value::unknown(ValueKind::Integer));
  }
  void scribble() {
    for (unsigned Left = Random() % 40; Left; --Left)
      set(Random() % Variables, Random() % 3);
  }
  Snapshot snapshot() {
    Snapshot All(Variables);
    for (unsigned Index = 0; Index < Variables; ++Index)
      if (Value Held = get(Index); !Held.Unknown)
        All[Index] = Held.at(0);
    return All;
  }
  static Snapshot common(Snapshot A, const Snapshot &B) {
    for (auto [Own, Other] : llvm::zip(A, B))
      if (Own != Other)
        Own.reset();
    return A;
  }

  Flat Values;
  State Now{UINT64_MAX};
  std::vector<ObjectId> Ids;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure has to repeat.
  std::mt19937 Random{1};
};

TEST_F(Paths, ForksDoNotSeeEachOthersWrites) {
  for (unsigned Round = 0; Round < 200; ++Round) {
    Snapshot Before = snapshot();
    Path Other = Now.fork();
    scribble();
    Snapshot Written = snapshot();
    Other = Now.resume(std::move(Other));
    ASSERT_EQ(snapshot(), Before);
    scribble();
    Now.resume(std::move(Other));
    ASSERT_EQ(snapshot(), Written);
  }
}

TEST_F(Paths, AForkSharesAllThatIsNotWritten) {
  scribble();
  Path Other = Now.fork();
  set(70, 5);
  EXPECT_THAT(Now.memory().differences(Other.memory()),
              testing::ElementsAre(Ids[70]));
}

TEST_F(Paths, AJoinKeepsJustWhatBothHaveAndIsIdempotent) {
  for (unsigned Round = 0; Round < 200; ++Round) {
    Path Other = Now.fork();
    scribble();
    Snapshot First = snapshot();
    Other = Now.resume(std::move(Other));
    scribble();
    Snapshot Expected = common(First, snapshot());
    Now.join(Other);
    ASSERT_EQ(snapshot(), Expected);
    Now.join(Other);
    ASSERT_EQ(snapshot(), Expected);
  }
}

TEST_F(Paths, PathsThatWaitAreJoinedLikeAnyOthers) {
  for (unsigned Round = 0; Round < 50; ++Round) {
    std::optional<WaitingPaths> Waiting;
    Snapshot Expected = snapshot();
    for (unsigned Exit = 0; Exit < 4; ++Exit) {
      Now.wait(Waiting, 0, /*Returns=*/true);
      scribble();
      Expected = common(Expected, snapshot());
    }
    Now.join(Waiting.value_or(WaitingPaths()).Joined);
    ASSERT_EQ(snapshot(), Expected);
  }
}

TEST_F(Paths, LanesOfOnePathKeepTheirValues) {
  Now.setActive(0xffff);
  Path Low = Now.fork();
  Now.setActive(0xffff0000);
  set(0, 7);
  Now.join(std::move(Low));
  EXPECT_EQ(Now.active(), AllLanes);
  EXPECT_EQ(get(0).nonZero(), 0xffff0000);
}

TEST_F(Paths, DoubtsOfEitherPathAndFactsOfBothRemain) {
  Now.addFact(1, 5, true, 0);
  Path Other = Now.fork();
  Now.addFact(2, 6, true, 0);
  Now.raise(Doubt::UnseenCode);
  Now.raise(Doubt::FailedCall);
  Now.join(std::move(Other));
  set(0, 3);
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  Now.print(OS);
  EXPECT_EQ(Text, "lanes 0xffffffff doubt:unseen-code\n#1 is 5\n&65536+0: 3\n");
}

TEST(Values, PrintTheirLanesAndDoubts) {
  auto Text = [](const Value &V) { return llvm::to_string(V); };
  EXPECT_EQ(Text(Value::ofLanes([](unsigned Lane) { return 8 + 4 * Lane; })),
            "8 + 4 * lane");
  EXPECT_EQ(Text(Value::pointer(addressOf(3) + 16)), "&3+16");
  EXPECT_EQ(Text({.Bits = 1024, .Symbol = 2}), "1024 as #2");
  EXPECT_EQ(Text(Value::unknown(ValueKind::Integer, true)), "? in all lanes");
}

} // namespace

} // namespace cudamem
