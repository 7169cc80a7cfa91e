#include "analysis/frontend/CompileFlags.h"

#include "gmock/gmock.h"

#include <random>

using testing::ElementsAre;
using testing::HasSubstr;

namespace cudamem {
namespace {

class Flags : public testing::Test {
protected:
  void write(llvm::StringRef Path, llvm::StringRef Text) {
    Files->addFile(Path, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
  }

  CompileFlags read(llvm::StringRef Command) {
    CompileFlags Read;
    EXPECT_EQ(
        toString(Read.addCommand(splitCommand(Command), "/build", *Files)), "");
    EXPECT_EQ(toString(Read.chooseTargets({}, ToolkitVersion)), "");
    return Read;
  }

  /// Each real target, and after a `/` the virtual one if that differs.
  std::string targets(llvm::StringRef Command) {
    CompileFlags Read = read(Command);
    std::vector<std::string> Names;
    for (Target Real : Read.Targets) {
      Names.push_back(Real.name());
      if (Target Virtual = Read.virtualTargetOf(Real); Virtual != Real)
        Names.back() += "/" + Virtual.name();
    }
    return llvm::join(Names, " ");
  }

  std::string failure(llvm::StringRef Command) {
    return toString(
        CompileFlags().add(splitCommand(Command), "/build", *Files));
  }

  unsigned ToolkitVersion = 13000;
  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> Files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
};

TEST_F(Flags, ReadsWhatCMakeWrites) {
  write("/build/dir/includes.rsp",
        "-I\"/my project/include\" -isystem=/opt/lib\r\n");
  CompileFlags Read = read(
      R"(ccache /cuda/bin/nvcc -forward-unknown-to-host-compiler -DN=4 --options-file dir/includes.rsp )"
      R"("--generate-code=arch=compute_90a,code=[compute_90a,sm_90a]" -gencode arch=compute_86,code=sm_86 )"
      R"(-Xcompiler "-Wall -fopenmp" -Xcompiler=-fPIC,-DHOST -compress-mode=size --threads=0 -std=c++20 -x cu -c a.cpp -o a.o)");
  EXPECT_THAT(Read.IncludeDirs, ElementsAre("/my project/include"));
  EXPECT_THAT(Read.SystemDirs, ElementsAre("/opt/lib"));
  EXPECT_THAT(Read.Macros,
              ElementsAre(MacroFlag{"N", "4"}, MacroFlag{"HOST", "1"}));
  EXPECT_THAT(Read.Targets, ElementsAre(Target{86}, Target{90, 'a'}));
  EXPECT_EQ(Read.Standard, 20U);
  EXPECT_TRUE(Read.OpenMP && Read.IsCuda);
}

TEST_F(Flags, SpellingsAgree) {
  EXPECT_EQ(read("-Ia -Ib -DX -UY -std=c++14 -arch=sm_80"),
            read("--include-path a,b --define-macro=X --undefine-macro Y --std "
                 "c++1y --cuda-gpu-arch=sm_80"));
}

TEST_F(Flags, SplitsOnlyListsAtCommas) {
  write("/build/a,b/x.h", "");
  CompileFlags Read = read("-DA=1,B -DLIST=1,2 -DF(x,y)=x -DEMPTY= -Ia,b");
  EXPECT_THAT(Read.Macros,
              ElementsAre(MacroFlag{"A", "1"}, MacroFlag{"B", "1"},
                          MacroFlag{"LIST", "1,2"}, MacroFlag{"F(x,y)", "x"},
                          MacroFlag{"EMPTY", ""}));
  EXPECT_THAT(Read.IncludeDirs, ElementsAre("/build/a,b"));
}

TEST_F(Flags, ClangHasNoLists) {
  CompileFlags Read = read("ccache /bin/clang++-22 -DTYPES=int,float a.cu");
  EXPECT_THAT(Read.Macros, ElementsAre(MacroFlag{"TYPES", "int,float"}));
  EXPECT_EQ(Read.Compiler, CudaCompiler::Clang);
  EXPECT_EQ(read("nvcc -ccbin clang++ a.cu").Compiler, CudaCompiler::Nvcc);
}

TEST_F(Flags, TellsRealTargetsFromVirtualOnes) {
  EXPECT_EQ(targets("-arch=compute_80 -code=sm_90"), "sm_90/sm_80");
  EXPECT_EQ(targets("-code sm_86,compute_80 -arch compute_80"),
            "sm_80 sm_86/sm_80");
  EXPECT_EQ(targets("-gencode code=[sm_86,sm_89],arch=compute_75 -arch=sm_90a"),
            "sm_86/sm_75 sm_89/sm_75 sm_90a");
  EXPECT_EQ(targets("-arch=compute_80"), "sm_80");
  EXPECT_EQ(targets("--offload-arch=sm_80,sm_75 --offload-arch=sm_90"),
            "sm_75 sm_80 sm_90");
}

TEST_F(Flags, AllTargetsAreTheToolkits) {
  EXPECT_EQ(targets("-arch=all-major"),
            "sm_75 sm_80 sm_90 sm_100 sm_110 sm_120");
  EXPECT_EQ(read("-arch=all").Targets.size(), 12U);
  ToolkitVersion = 12040;
  EXPECT_EQ(targets("-arch=all-major"), "sm_50 sm_60 sm_70 sm_80 sm_90");
}

TEST_F(Flags, MapsRetiredTargetsAndRefusesUnknownOnes) {
  EXPECT_EQ(targets("-arch=sm_35 -gencode=code=sm_999"), "sm_50");
  CompileFlags Read;
  llvm::cantFail(Read.add({"-arch=sm_999"}, "/", *Files));
  EXPECT_THAT(toString(Read.chooseTargets({}, ToolkitVersion)),
              HasSubstr("unknown target 'sm_999'"));
}

TEST_F(Flags, LaterTargetsReplaceEarlierOnes) {
  EXPECT_EQ(targets("-arch=sm_90 -arch=sm_75"), "sm_75");
  EXPECT_EQ(targets("-arch=sm_90 -arch=native"), "");
  CompileFlags Read;
  for (const char *Flag : {"-gencode=code=sm_90", "-arch=sm_75", "-DX"})
    llvm::cantFail(Read.add({Flag}, "/", *Files));
  llvm::cantFail(Read.chooseTargets({}, ToolkitVersion));
  EXPECT_THAT(Read.Targets, ElementsAre(Target{75}));
}

TEST_F(Flags, PassesOnNoProgram) {
  EXPECT_THAT(
      read("-ccbin ./x -Xcompiler -B.,-wrapper,x,-mfentry-name=x").forNvcc(),
      testing::IsEmpty());
}

TEST_F(Flags, IgnoresWhatLoadsOrWrites) {
  EXPECT_EQ(
      read("-fplugin=x.so -Xclang -load -Xclang x.so -Xclang -include -MD -MF "
           "x.d -o x -save-temps --config=x -Xptxas -Dx"),
      CompileFlags());
}

TEST_F(Flags, RefusesBadResponseFiles) {
  write("/build/self", "-optf=other");
  write("/build/other", "@self");
  EXPECT_THAT(failure("@self"), HasSubstr("recursive"));
  EXPECT_THAT(failure("--options-file gone"), HasSubstr("'gone' not found"));
  for (int I = 0; I < 40; ++I)
    write(llvm::formatv("/build/{0}", I).str(),
          llvm::formatv("@{0} @{0}", I + 1).str());
  write("/build/40", "-DX");
  EXPECT_THAT(failure("@0"), HasSubstr("too long"));
}

TEST_F(Flags, RandomCommandsSurviveTheTripThroughNvccSpelling) {
  const std::vector<std::string> Words = {"-I",
                                          "-Ia",
                                          "b c",
                                          "-isystem",
                                          "-D",
                                          "-DA=1,B",
                                          "X=1,2",
                                          "F(a,b)=a",
                                          "-UA",
                                          "-include",
                                          "-Xcompiler",
                                          "-fopenmp",
                                          "-funsigned-char",
                                          "-std=c++14",
                                          "--extended-lambda",
                                          "-o",
                                          "d\\,e",
                                          "-O3",
                                          "-mavx2",
                                          "-dc"};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 2000; ++Round) {
    std::vector<std::string> Command(Random() % 10);
    for (std::string &Word : Command)
      Word = Words[Random() % Words.size()];
    CompileFlags First, Second;
    llvm::cantFail(First.add(Command, "/build", *Files));
    llvm::cantFail(Second.add(First.forNvcc(), "/build", *Files));
    ASSERT_EQ(First, Second) << llvm::join(Command, " ");
  }
}

} // namespace

} // namespace cudamem
