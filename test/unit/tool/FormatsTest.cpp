#include "tool/output/Formats.h"
#include "test/unit/tool/Samples.h"
#include "tool/driver/Deliver.h"
#include "tool/output/LineHashes.h"
#include "tool/output/Wording.h"
#include "gmock/gmock.h"

namespace cudamem {
namespace {

using testing::HasSubstr;
using testing::Not;

Results resultsWith(const std::string &Text, llvm::StringRef Needle) {
  Results Run{.WorkingDirectory = "/project",
              .RepositoryRoot = "/project",
              .Files = Sources({{SamplePath, Text}})};
  Run.Shown.Findings.push_back(conflictAt(placeIn(Text, Needle)));
  return Run;
}

std::string written(decltype(Format::Write) Write, const Results &Run) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  Write(Run, OS);
  return Text;
}

Request strided(int64_t Bytes) {
  Request Lanes{.Active = AllLanes >> 1, .Width = 4};
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Lanes.Addresses[Lane] = Lane * Bytes;
  return Lanes;
}

TEST(Formats, AllShowTheVerdict) {
  Results Run = resultsWith("x = t[i];", "t[i]");
  Run.Shown.Findings[0].Verified = {Verdict::Refuted, "measured 1 pass"};
  for (const Format &Each : allFormats())
    EXPECT_THAT(
        written(Each.Write, Run),
        testing::AllOf(HasSubstr("refuted"), HasSubstr("measured 1 pass")))
        << Each.Name.str();
}

TEST(Formats, AllShowLostCode) {
  Results Run;
  Run.Shown.Skips.push_back({{SamplePath, 3}, "unknown type"});
  for (const Format &Each : allFormats())
    EXPECT_THAT(written(Each.Write, Run), HasSubstr("unknown type"))
        << Each.Name.str();
  EXPECT_THAT(summary(Run), testing::StartsWith("incomplete"));
}

TEST(Formats, AllAreValidUtf8) {
  Results Run = resultsWith("/* \xE9 */ t[i]", "t[i]");
  Run.Shown.Findings[0].Message = "caf\xE9";
  Run.Shown.Skips.push_back({{"/project/\xE9.cu"}, "\xFF"});
  for (const Format &Each : allFormats())
    EXPECT_TRUE(llvm::json::isUTF8(written(Each.Write, Run)))
        << Each.Name.str();
}

TEST(LineHashes, AreThoseOfGitHubsUploader) {
  using testing::ElementsAre;
  EXPECT_THAT(lineHashes(""), ElementsAre("c129715d7a2bc9a3:1"));
  EXPECT_THAT(lineHashes("a\r\n\tb\r c\nd"),
              ElementsAre("271789c17abda88f:1", "54703d4cd895b18:1",
                          "180aee12dab6264:1", "a23a3dc5e078b07b:1"));
  std::vector<std::string> Repeated = lineHashes(std::string(102, '\n'));
  EXPECT_EQ(Repeated[1], Repeated[0].substr(0, Repeated[0].size() - 1) + "2");
}

TEST(Status, FollowsLevelsVerdictsAndLostCode) {
  Report Shown = resultsWith("t[i]", "t[i]").Shown;
  EXPECT_EQ(statusOf(Shown, Level::Warning), FoundFaults);
  EXPECT_EQ(statusOf(Shown, Level::Error), Clean);
  EXPECT_EQ(statusOf(Shown, std::nullopt), Clean);
  Shown.Findings[0].Verified = {Verdict::Inconclusive};
  EXPECT_EQ(statusOf(Shown, Level::Warning), FoundFaults);
  Shown.Findings[0].Verified = {Verdict::Refuted};
  EXPECT_EQ(statusOf(Shown, Level::Note), Clean);
  Shown.Skips.push_back({.Lost = false});
  EXPECT_EQ(statusOf(Shown, Level::Note), Clean);
  Shown.Skips.push_back({.Lost = true});
  EXPECT_EQ(statusOf(Shown, std::nullopt), Trouble);
}

TEST(Text, TheCaretStandsUnderTabsAndWideCharacters) {
  EXPECT_THAT(written(writeText, resultsWith("\t/*中é*/t[i];", "t[i]")),
              HasSubstr("    1 |         /*中é*/t[i];\n"
                        "      |                ^~~~\n"));
}

TEST(Text, DrawsLanesBeforeAndAfter) {
  Results Run = resultsWith("t[i]", "t[i]");
  Run.Shown.Findings[0].Evidence.Access = {.In = Space::Shared,
                                           .Lanes = strided(8),
                                           .Remedied = strided(4),
                                           .Actual = 2,
                                           .Ideal = 1};
  EXPECT_THAT(
      written(writeText, Run),
      HasSubstr(
          "| bank    02468ace gikmoqsu 02468ace gikmoqs.  2 passes\n      "
          "| fixed   01234567 89abcdef ghijklmn opqrstu.  1 pass\n"));
}

TEST(Text, SourceCannotSteerTheTerminal) {
  EXPECT_THAT(written(writeText, resultsWith("\x1b[2J t[i]", "t[i]")),
              Not(HasSubstr("\x1b")));
}

TEST(GitHub, EscapesAndDropsColumnsOfSeveralLines) {
  Results Run = resultsWith("t[\ni]", "t[\ni]");
  Run.Shown.Findings[0].Where.File = "/project/a,b:c.cu";
  Run.Shown.Findings[0].Message = "50%\n::error::x";
  EXPECT_THAT(
      written(writeGitHub, Run),
      testing::StartsWith("::warning file=a%2Cb%3Ac.cu,line=1,endLine=2,"
                          "title=bank-conflict::50%25%0A::error::x\n"));
}

TEST(Html, TextStaysText) {
  Results Run = resultsWith("/*<script>*/t[i]", "t[i]");
  Finding &Found = Run.Shown.Findings[0];
  Found.Notes.push_back({{"/project/<script>.cu", 1}, "<script>"});
  Found.Message = "<script>";
  Found.Verified = {Verdict::Confirmed, "<script>"};
  Run.Shown.Accesses.push_back({Found.Where, "\"><script>", "<script>"});
  Run.Shown.Skips.push_back({{"/<script>"}, "<script>"});
  EXPECT_THAT(written(writeHtml, Run), Not(HasSubstr("<script")));
}

} // namespace

} // namespace cudamem
