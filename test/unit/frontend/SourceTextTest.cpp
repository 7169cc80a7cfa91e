#include "analysis/frontend/Directives.h"
#include "analysis/frontend/Respell.h"

#include "gmock/gmock.h"

#include <random>

namespace cudamem {
namespace {

std::string respelled(std::string Text) {
  respellForClang({Text.data(), Text.size()});
  return Text;
}

TEST(Respell, RewritesNvccSpellings) {
  EXPECT_EQ(respelled("k<T> << <a >> 1, b >> > (p);"),
            "k<T>  <<<a >> 1, b  >>> (p);");
  EXPECT_EQ(respelled("k<<<{x, y}, {8,8}>>>(p);"), "k<<<${x,y},${8,8}>>>(p);");
  EXPECT_EQ(respelled(R"(asm("" : "=r"(a) "=r"(b));)"),
            R"(asm("" : "=r"(a),"=r"(b));)");
  EXPECT_EQ(respelled("extern __shared__ alignas(8) T a[];"),
            "alignas(8) extern __shared__ T a[];");
  EXPECT_EQ(respelled("(int n) T a[n] = {0};"), "(int n) T a[n]      ;");
  EXPECT_EQ(respelled("texture<float, 2> t;"), "__txref<float, 2> t;");
}

TEST(Respell, LeavesOtherCodeAlone) {
  for (const char *Text :
       {"friend O &operator<< <A<B<C>> >(O &);", "// k << <1, 2>> >();",
        "#define A\n#pragma once", "puts(\"k << <1, 2>> >()\");",
        "if (texture < n && a > b) f();",
        "template <class T> struct texture; texture<int> t;",
        "k<<<f(a, {1, 2}), 1>>>();",
        "template <class T, int n> int a[n] = {0};",
        "const int n = 1; int a[n] = {0};", R"(asm(STR(x) "y" : "=r"(a));)"})
    EXPECT_EQ(respelled(Text), Text);
}

TEST(Respell, KeepsLinesOfRandomText) {
  const std::vector<std::string> Pieces = {
      "<<",    "<",           ">>",      ">", " ",  "\n",       "\\\n",
      "(",     ")",           "{",       "}", ", ", "asm",      ":",
      "\"r\"", "__shared__ ", "alignas", "]", "=",  "int a[n]", "0"};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  auto LineEnds = [](std::string Text) {
    std::ranges::replace_if(Text, [](char C) { return C != '\n'; }, ' ');
    return Text;
  };
  for (int Round = 0; Round < 20000; ++Round) {
    std::string Text;
    for (unsigned Left = Random() % 16; Left; --Left)
      Text += Pieces[Random() % Pieces.size()];
    ASSERT_EQ(LineEnds(respelled(Text)), LineEnds(Text)) << Text;
  }
}

llvm::StringRef blockOf(llvm::StringRef Text) {
  return Text.take_front(findIncludeBlock(Text).Bytes);
}

TEST(IncludeBlock, EndsAtTheLastIncludeOutsideConditions) {
  EXPECT_EQ(
      blockOf("// Title\n#include <a>\n#define N 1\nint x;\n#include <b>"),
      "// Title\n#include <a>");
  EXPECT_EQ(blockOf("#if A\n#include <a>\n#endif\nint x;"),
            "#if A\n#include <a>\n#endif");
  EXPECT_EQ(blockOf("#include <a>\n#if A\n#include <b>\nint x;\n#endif"),
            "#include <a>");
  EXPECT_EQ(blockOf("#ifndef G\n#define G\n#include <a>\nint x;\n#endif"),
            "#ifndef G\n#define G\n#include <a>");
  EXPECT_EQ(blockOf("#line 7\n#include <a>\n"), "");
}

TEST(IncludeBlock, IsSharedUnlessItDefinesMacros) {
  EXPECT_EQ(findIncludeBlock("/* one */ #include <a> // two\r\n").Shared,
            "#include <a>\n");
  EXPECT_FALSE(findIncludeBlock("#define N 1\n#include <a>\n").Shared);
  EXPECT_FALSE(findIncludeBlock("#include <a>\n").DependsOnFolder);
  EXPECT_TRUE(findIncludeBlock("#include \"a\"\n").DependsOnFolder);
}

TEST(IncludeBlock, LeadsOnlyWithUnconditionalIncludes) {
  EXPECT_THAT(
      findIncludeBlock("#pragma once\n#include <a>\n#define N\n#include <b>\n")
          .Leading,
      testing::ElementsAre(testing::Field(&Include::Name, "a")));
}

} // namespace

} // namespace cudamem
