#include "runtime-verify/Results.h"
#include "runtime-verify/SourceTree.h"
#include "llvm/Support/Program.h"

#include <gmock/gmock.h>

namespace cudamem {
namespace {

namespace fs = llvm::sys::fs;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

class Bundle : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Made;
    ASSERT_FALSE(fs::createUniqueDirectory("bundle test", Made));
    Root = Made.str();
    write("/src/a.cu", "\xEF\xBB\xBF#include \"../up.h\"\r\n"
                       "#if 0\r\n  # include <lib.h>\r\n#endif\r\n"
                       "CHECK(\r\n  copy(32)\r\n  );\r\n");
    write("/up.h", "#include \"src/a.cu\"\n#include <cublas_v2.h>\n");
    write("/inc/lib.h", "");
    write("/inc/unused.h", "");
    Where = {Root + "/src/a.cu", 6, 8, 6, 10};
    R.Units = {{Where.File, Root, {"-I", "inc", "-DN=1"}, true}};
    R.Findings = {{.Check = "launch-limits",
                   .Kind = "constant-size",
                   .Where = Where,
                   .Remedy = Fix(),
                   .Unit = Where.File}};
  }
  void TearDown() override { EXPECT_FALSE(fs::remove_directories(Root)); }

  void write(const std::string &Name, llvm::StringRef Text) {
    ASSERT_FALSE(
        fs::create_directories(llvm::sys::path::parent_path(Root + Name)));
    ASSERT_FALSE(llvm::sys::writeFileWithEncoding(Root + Name, Text));
  }

  const Verification &merge(const std::string &Results) {
    llvm::cantFail(applyResults(R, makePlan(R, {}), Results));
    return *R.Findings[0].Verified;
  }

  std::string Root;
  Place Where;
  Report R;
};

TEST_F(Bundle, HoldsWhatIsIncludedAndNoMore) {
  SourceTree Tree = collectSources(R.Units[0]);
  EXPECT_THAT(Tree.Files, ElementsAre(Key(Root + "/inc/lib.h"), Key(Where.File),
                                      Key(Root + "/up.h")));
  EXPECT_THAT(Tree.Flags, testing::IsEmpty());
  EXPECT_EQ(Tree.Macros, "#define N 1\n\n");
  EXPECT_THAT(Tree.LinkFlags, ElementsAre("-lcublas"));
  EXPECT_THAT(linesOf(Tree, Where), ElementsAre(6, 6, 5, 7));
  EXPECT_THAT(applyFix(Tree, {"", {{Where, "33"}}})->Files[Where.File],
              HasSubstr("copy(33)"));
}

TEST_F(Bundle, ResultsMatchOnlyTheSameSources) {
  std::string Results = "gpu name=H100\nstep id=" + makePlan(R, {}).Probes[0] +
                        "\nassembly succeeded=1\n";
  EXPECT_EQ(merge(Results).Detail,
            "ptxas accepts the file's constant data (H100)");
  EXPECT_FALSE(R.Findings[0].Remedy) << "a refuted finding offers no fix";
  write("/inc/lib.h", "int Changed;");
  EXPECT_EQ(merge(Results).Result, Verdict::Inconclusive);
  EXPECT_THAT(merge(Results).Detail, HasSubstr("have changed"));
}

TEST_F(Bundle, JudgesAnOlderTargetsFindingOnlyOnSuchAGpu) {
  R.Findings[0].OlderTargets = {"sm_75"};
  std::string Step =
      "\nstep id=" + makePlan(R, {}).Probes[0] + "\nassembly succeeded=1\n";
  EXPECT_EQ(merge("gpu major=9 minor=0" + Step).Detail,
            "the finding is for sm_75, and this GPU runs the code for sm_90");
  EXPECT_EQ(merge("gpu major=7 minor=5" + Step).Result, Verdict::Refuted);
}

TEST_F(Bundle, BuildsWithTheFlagsThatShowedTheFinding) {
  R.Findings[0].OtherFlags = {{"-DN=2"}};
  Plan P = makePlan(R, {});
  EXPECT_EQ(P.Steps.at(P.Steps.at(P.Probes[0]).text("build")).text("macros"),
            "#define N 2\n\n");
}

TEST_F(Bundle, RunsTheProgramOnceForEachCommandLine) {
  using Words = std::vector<std::string>;
  const Words Odd{"$(x) y", ""};
  Finding Copy{.Check = "out-of-bounds",
               .Kind = "copy",
               .Where = Where,
               .Unit = Where.File};
  R.Findings.clear();
  for (const Words &CommandLine : {Odd, Odd, Words()}) {
    ++Copy.Where.Column;
    Copy.Evidence.Inputs = {CommandLine};
    R.Findings.push_back(Copy);
  }
  Plan P = makePlan(R, {});
  auto RunOf = [&](size_t Index) {
    return P.Steps.at(P.Steps.at(P.Probes[Index]).text("program"));
  };
  EXPECT_EQ(RunOf(0).all("word"), Odd);
  EXPECT_EQ(RunOf(0).text("id"), RunOf(1).text("id"));
  EXPECT_EQ(RunOf(2).all("word"), Words());
  EXPECT_EQ(RunOf(0).text("executable"), RunOf(2).text("executable"));
  P = makePlan(R, {.Program = {"./mine", "7"}});
  EXPECT_THAT(RunOf(0).all("word"), ElementsAre("./mine", "7"));
}

TEST_F(Bundle, KeepsTheLaunchOfChosenInputs) {
  R.Findings[0].Check = "out-of-bounds";
  R.Findings[0].Kind = "access";
  Witness &W = R.Findings[0].Evidence;
  W.Launch = {.ShapesAssumed = true};
  W.Access.emplace();
  auto HasProgram = [&] {
    Plan P = makePlan(R, {});
    return P.Steps.at(P.Probes[0]).has("program");
  };
  EXPECT_TRUE(HasProgram());
  W.Inputs.emplace();
  EXPECT_FALSE(HasProgram());
}

TEST_F(Bundle, ObservesAWrappedSizeAtItsCall) {
  R.Findings[0].Check = "index-overflow";
  R.Findings[0].Kind = "size";
  R.Findings[0].Notes = {{{Where.File, 2}, "is called here", true},
                         {{Where.File, 3}, "gets the wrong value", true},
                         {{Where.File, 4}, "advice"}};
  Plan P = makePlan(R, {});
  EXPECT_EQ(P.Steps.at(P.Probes[0]).number("findingLines"), 3);
}

TEST_F(Bundle, SaysWhyAPerThreadArrayHasNoProbe) {
  R.Findings[0].Check = "out-of-bounds";
  R.Findings[0].Kind = "local-access";
  EXPECT_THAT(merge("gpu name=H100\n").Detail, HasSubstr("per-thread array"));
}

TEST_F(Bundle, SaysWhatIsMissing) {
  EXPECT_EQ(merge("unavailable reason=\"no GPU is visible\"\n").Detail,
            "no GPU is visible");
  EXPECT_EQ(toString(applyResults(R, makePlan(R, {}), "hello\n")),
            "not the results of a bundle's run");
}

TEST_F(Bundle, ReplacesOnlyAnotherBundle) {
  EXPECT_THAT(toString(writeBundle(R, {}, Root)), HasSubstr("other files"));
  ASSERT_EQ(toString(writeBundle(R, {}, Root + "/out")), "");
  write("/out/results.txt", "stale");
  write("/out/notes.txt", "mine");
  ASSERT_EQ(toString(writeBundle(R, {}, Root + "/out")), "");
  EXPECT_FALSE(fs::exists(Root + "/out/results.txt"));
  EXPECT_TRUE(fs::exists(Root + "/out/notes.txt"));
}

} // namespace
} // namespace cudamem
