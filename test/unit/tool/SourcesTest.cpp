#include "files/Sources.h"
#include "files/JsonText.h"
#include "files/Paths.h"
#include "gmock/gmock.h"

namespace cudamem {
namespace {

TEST(SourceFile, SplitsLinesAsClangDoes) {
  SourceFile File("a\r\nb\rc\nd");
  EXPECT_EQ(File.lineCount(), 4U);
  EXPECT_EQ(File.line(1), "a");
  EXPECT_EQ(File.line(2), "b");
  EXPECT_EQ(File.line(4), "d");
  EXPECT_EQ(File.line(5), "");
}

TEST(SourceFile, AByteOrderMarkTakesNoColumn) {
  SourceFile File("\xEF\xBB\xBFint x;");
  EXPECT_EQ(File.line(1), "int x;");
  EXPECT_EQ(File.shownColumn(1, 8), 5U);
  EXPECT_EQ(File.utf16Column(1, 8), 5U);
}

TEST(SourceFile, CountsUtf16Units) {
  SourceFile File("é中😀x\n\xE9\xE8 y");
  EXPECT_EQ(File.utf16Column(1, 10), 5U);
  EXPECT_EQ(File.utf16Column(2, 4), 4U);
  EXPECT_EQ(File.utf16Column(2, 99), 5U);
}

TEST(SourceFile, GivesNewTextItsOwnLineEnds) {
  EXPECT_EQ(SourceFile("a\r\nb").withLineEnds("x\ny\n", 2), "x\r\ny\r\n");
  EXPECT_EQ(SourceFile("a\r\nb\nc").withLineEnds("x\n", 2), "x\n");
  EXPECT_EQ(SourceFile("").withLineEnds("x\n", 1), "x\n");
}

TEST(Paths, ShortensOnlyWhatIsInside) {
  EXPECT_EQ(shortPath("/a/b/c.cu", "/a"), "b/c.cu");
  EXPECT_EQ(shortPath("/ab/c.cu", "/a"), "/ab/c.cu");
  EXPECT_EQ(shortPath("/c.cu", "/"), "c.cu");
  EXPECT_EQ(shortPath("/a", "/a"), "/a");
  EXPECT_EQ(uriPath("a b/é#:.cu"), "a%20b/%C3%A9%23%3A.cu");
}

TEST(JsonText, BracketsInStringsDoNotNest) {
  std::string Brackets(1000, '[');
  EXPECT_TRUE(nestsTooDeeply(Brackets));
  EXPECT_FALSE(nestsTooDeeply("\"\\\"" + Brackets + "\""));
}

} // namespace

} // namespace cudamem
