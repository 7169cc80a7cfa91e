#include "runtime-verify/probes/runner/Instrument.h"
#include "runtime-verify/probes/runner/Kernels.h"

#include <gmock/gmock.h>

namespace cudamem {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char *Header =
    ".version 9.0\n.target sm_90\n.address_size 64\n";

const PtxModule Module(std::string(Header) + R"(
.const .align 4 .b8 table[8] = {1, 2};
.extern .shared .align 16 .b8 dynamic[];
.global .attribute(.managed) .align 4 .u32 counter;
	// .globl	{ not code
.visible .entry _Z1kPfi(
	.param .u64 .ptr .align 1 _Z1kPfi_param_0,
	.param .align 4 .b8 _Z1kPfi_param_1[12]
)
.maxntid 256, 1, 1
{
	.shared .align 4 .b8 _ZZ1kPfiE4tile[4096];
	.loc	1 5 3
	ld.param.u64 	%rd1, [_Z1kPfi_param_0];
	ld.global.nc.v2.u32 	{%r1, %r2}, [%rd1+-8];
	mov.u32 	%r3, _ZZ1kPfiE4tile;
	add.s32 	%r4, %r3, %r9;
$L__BB0_2:
	.loc	1 6 3
	.loc	2 40 5, function_name $L__info_string0, inlined_at 1 6 3
	@!%p1 st.shared::cta.f64 	[%r4], %fd1;
	bar.sync 	0;
	.loc	1 7 3
	add.s64 	%rd2, %rd1, %r2;
	{ .reg .b32 t; atom.add.u32 t, [%rd2], 1; cp.async.cg.shared.global [dynamic+16], [%rd1], 16; }
	st.local.u32 	[%rd9], %r1;
	ret;
}
.entry _ZN19_GLOBAL__N__1f_x_cu3oneEv() { ret; }
.entry _Z4eachIZ4mainEUliE_EvT_() { ret; }
.entry _Z4eachIZ4mainEUliE0_EvT_() { ret; }
	.file	1 "/a b/main.cu"
	.file	2 "/a b/helper.cuh"
	.section	.debug_str
	{
$L__info_string0:
.b8 95,0
	}
)");
const PtxFunction &Kernel = Module.functions()[0];

TEST(Ptx, ReadsKernels) {
  ASSERT_EQ(Module.functions().size(), 4U);
  EXPECT_EQ(Kernel.Name, "_Z1kPfi");
  EXPECT_THAT(Kernel.ParameterBytes, ElementsAre(8, 12));
  EXPECT_THAT(Module.functions()[1].ParameterBytes, ElementsAre());
}

TEST(Ptx, FindsAccessesWithTheirLinesAndOrigins) {
  std::vector<std::string> Found;
  for (const Site &S : findSites(Module.readBody(Kernel))) {
    std::string Text =
        llvm::formatv("{0} {1} of {2} at {3} {4} in {5}[{6}]{7}", S.Operation,
                      int(S.Space), S.Width, S.Base, S.Offset, S.Variable,
                      S.VariableBytes, S.DependsOnMemory ? " loaded" : "");
    for (const SourceLine &L : S.Instruction.Lines)
      Text += " " + L.File + ":" + std::to_string(L.Line);
    Found.push_back(Text);
  }
  EXPECT_THAT(
      Found,
      ElementsAre("load 0 of 8 at %rd1 0+-8 in [0] main.cu:5",
                  "store 1 of 8 at %r4 0 in _ZZ1kPfiE4tile[4096] "
                  "helper.cuh:40 main.cu:6",
                  "atomic 3 of 4 at %rd2 0 in [0] loaded main.cu:7",
                  "store 1 of 16 at dynamic 0+16 in dynamic[0] main.cu:7",
                  "load 0 of 16 at %rd1 0 in [0] main.cu:7"));
}

TEST(Ptx, TellsLoadedPointersFromLoadedOffsets) {
  PtxModule Nested(Header + std::string(R"(.entry k(.param .u64 p) {
    ld.param.u64 %rd1, [p];
    ld.global.v2.u64 {%rd2, %rd3}, [%rd1];
    cvta.to.global.u64 %rd4, %rd2;
    shl.b64 %rd5, %rd3, 2;
    add.s64 %rd6, %rd4, %rd5;
    st.global.u32 [%rd6], 1;
    add.s64 %rd7, %rd1, %rd3;
    st.global.u8 [%rd7], 1;
  })"));
  std::vector<Site> Sites = findSites(Nested.readBody(Nested.functions()[0]));
  ASSERT_EQ(Sites.size(), 3U);
  EXPECT_THAT(Sites[1].LoadedPointers,
              ElementsAre(testing::Pair(Sites[0].Instruction.End, "%rd2")));
  EXPECT_THAT(Sites[2].LoadedPointers, ElementsAre());
}

TEST(Ptx, FindsBothEndsOfABulkCopy) {
  PtxModule Bulk(Header + std::string(R"(.entry k() {
    cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes
        [%r1], [%rd1], %r2, [%r3];
    cp.async.bulk.prefetch.L2.global [%rd1], 64, %rd2;
    cp.async.bulk.commit_group;
  })"));
  std::vector<Site> Ends = findSites(Bulk.readBody(Bulk.functions()[0]));
  ASSERT_EQ(Ends.size(), 2U);
  EXPECT_EQ(Ends[0].Operation + Ends[0].Base, "store%r1");
  EXPECT_EQ(Ends[1].Operation + Ends[1].Base, "load%rd1");
  EXPECT_EQ(Ends[1].Space, TraceSpace::Global);
  EXPECT_EQ(Ends[1].BulkBytes, "%r2");
}

TEST(Ptx, TellsBarriersApart) {
  auto KindOf = [](std::vector<std::string> Opcode, size_t Operands) {
    return barrierKind({.Opcode = std::move(Opcode),
                        .Operands = std::vector<std::string>(Operands)});
  };
  EXPECT_EQ(KindOf({"bar", "sync"}, 1), BarrierKind::WholeBlock);
  EXPECT_EQ(KindOf({"barrier", "red", "popc"}, 3), BarrierKind::WholeBlock);
  EXPECT_EQ(KindOf({"bar", "sync"}, 2), BarrierKind::Partial);
  EXPECT_EQ(KindOf({"mbarrier", "arrive"}, 2), BarrierKind::Partial);
  EXPECT_EQ(KindOf({"bar", "warp", "sync"}, 1), BarrierKind::None);
  EXPECT_EQ(KindOf({"ld", "acquire", "gpu"}, 2), BarrierKind::Partial);
}

TEST(Ptx, FindsBranchesOnMemory) {
  auto Branches = [](const std::string &From) {
    PtxModule Module(".address_size 64\n.entry k() { ld." + From +
                     ".u32 %r1, [a]; setp.eq.u32 %p1, %r1, 0; @!%p1 bra L; }");
    return mayBranchOnMemory(Module.readBody(Module.functions().at(0)));
  };
  EXPECT_TRUE(Branches("global"));
  EXPECT_FALSE(Branches("param"));
}

TEST(Ptx, MatchesClangsNames) {
  EXPECT_THAT(findKernels(Module, "_ZL1kPfi"), ElementsAre(&Kernel));
  EXPECT_THAT(findKernels(Module, "_ZN12_GLOBAL__N_13oneEv"),
              ElementsAre(&Module.functions()[1]));
  EXPECT_EQ(findKernels(Module, "_Z4eachIZ4mainEUliE4_EvT_").size(), 2U);
  EXPECT_EQ(demangle("_Z1kIXadL_ZN13_INTERNAL_0_x2opEvEEEvv"),
            demangle("_ZL1kIXadL_ZL2opvEEEvv"));
  EXPECT_THAT(findKernels(Module, "_Z4eachIiEvT_"), ElementsAre());
}

TEST(Ptx, InstrumentsOneKernel) {
  Site Store = findSites(Module.readBody(Kernel))[1];
  std::string Text = instrumentKernel(
      Module, Kernel, {{Store}}, PtxModule(Header + std::string("RECORDER;")));
  EXPECT_THAT(Text, HasSubstr("RECORDER"));
  EXPECT_THAT(Text, HasSubstr("selp.b32 %cudamemOn, 0, 1, %p1;"));
  EXPECT_THAT(Text, HasSubstr("%cudamemVariable, 8); }\n@!%p1 st.shared"));
  EXPECT_THAT(Text, Not(HasSubstr("each")));
  EXPECT_THAT(Text, Not(HasSubstr("managed")));
}

TEST(Ptx, DefusesEachAddressOfAnInstruction) {
  std::string Text = instrumentKernel(
      Module, Kernel, {.Defused = findSites(Module.readBody(Kernel))},
      PtxModule(Header));
  EXPECT_THAT(Text, HasSubstr("-8;\n@!%p1 st.shared::cta.f64 \t"
                              "[%cudamemSafe0], %fd1; }"));
  EXPECT_THAT(Text, HasSubstr("[%cudamemSafe0], [%cudamemSafe1], 16; } }"));
}

} // namespace
} // namespace cudamem
