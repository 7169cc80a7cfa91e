// Shapes and arguments for what the host code does not show.

#include "analysis/device/Profiler.h"

#include "analysis/facts/Shapes.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace cudamem {
namespace {

constexpr unsigned UsualThreads = 256;

const KernelHint *hintFor(const std::string &Name, ArrayRef<KernelHint> Hints) {
  for (const KernelHint &Hint : Hints)
    if (Hint.isFor(Name))
      return &Hint;
  return nullptr;
}

/// Spreads the kernel's bound, or the usual threads, over the axes that the
/// kernel reads, a warp wide in x.
void assumeBlock(KernelInput &Input, unsigned Axes,
                 std::optional<unsigned> Bound) {
  unsigned Most = std::min(Bound.value_or(MaxBlockThreads), MaxBlockThreads);
  unsigned Threads = Bound ? Most : UsualThreads;
  Shape &Block = Input.Launch.Block;
  if (volume(Block) && volume(Block) <= Most)
    return;
  unsigned Open = 0;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (!Block[Axis] || (Input.AssumedBlockAxes & 1U << Axis)) {
      Block[Axis] = 1;
      Input.AssumedBlockAxes |= 1U << Axis;
      Open |= (Axes | 1) & 1U << Axis;
    }
  }
  unsigned Left = std::max<uint64_t>(Threads / volume(Block), 1);
  if (Open & 1) {
    bool IsFlat = Open == 1 && volume(Block) == 1;
    Block[0] =
        IsFlat ? Left : std::clamp<uint64_t>(Most / volume(Block), 1, WarpSize);
    Left = std::max(Left / Block[0], 1U);
  }
  if ((Open & 6) == 6 && Left > 1) {
    Block[2] = 2;
    Left /= 2;
  }
  if (Open & 6)
    Block[Open & 2 ? 1 : 2] = Left;
}

void assumeGrid(KernelInput &Input, unsigned Axes) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (Input.Launch.Grid[Axis])
      continue;
    Input.AssumedGridAxes |= 1U << Axis;
    bool IsRead = !Axis || (Axes & 1U << Axis);
    Input.Launch.Grid[Axis] =
        IsRead ? std::clamp<unsigned>(TypicalSize / Input.Launch.Block[Axis], 1,
                                      WarpSize)
               : 1;
  }
}

ArgumentSlot usualSlot(Program &Source, const Member &M,
                       LaunchWitness &Launch) {
  ScalarType Type = Source.Types.scalar(M.Type);
  ArgumentSlot Slot{unsigned(M.Offset), Type.Bytes, 0, std::nullopt, true};
  if (Type.Kind == ValueKind::Pointer) {
    Slot.Buffer = Launch.Buffers.size();
    Launch.Buffers.emplace_back();
  } else if (Type.Kind == ValueKind::Real) {
    Slot.Bits = Type.Bytes == sizeof(float) ? std::bit_cast<uint32_t>(1.0F)
                                            : std::bit_cast<int64_t>(1.0);
  } else {
    Slot.Bits = typicalValue(M.Type, Type);
  }
  return Slot;
}

void completeArguments(Program &Source, KernelInput &Input,
                       const KernelHint *Hint) {
  LaunchWitness &Launch = Input.Launch;
  Launch.Arguments.resize(Input.Kernel->getNumParams());
  for (auto [Parameter, Passed] :
       llvm::zip(Input.Kernel->parameters(), Launch.Arguments)) {
    QualType Type = Parameter->getType();
    Passed.Name = Parameter->getNameAsString();
    Passed.Type =
        typeName(Type.getCanonicalType(), Input.Kernel->getASTContext());
    Passed.Size = Source.Types.size(Type);
    for (const Member &M : Source.Types.members(Type))
      if (llvm::none_of(Passed.Slots, [&](const ArgumentSlot &Slot) {
            return Slot.Offset == M.Offset;
          }))
        Passed.Slots.push_back(usualSlot(Source, M, Launch));
    if (Hint && Hint->Arguments.contains(Passed.Name) &&
        Type->isIntegralOrEnumerationType() && Passed.Slots.front().Assumed) {
      Passed.Slots.front().Bits = Hint->Arguments.at(Passed.Name);
      Passed.Slots.front().Assumed = false;
    }
  }
}

} // namespace

void completeInput(Program &Source, const Kernel &Described, KernelInput &Input,
                   const AnalysisOptions &Options) {
  LaunchWitness &Launch = Input.Launch;
  const KernelHint *Hint = hintFor(Described.Function, Options.Hints);
  if (!Options.Targets.empty() &&
      llvm::min_element(Options.Targets)->Capability >= FirstWideCapability)
    Input.WidestGlobalAccess = WideAccessBytes;
  auto Adopt = [](const std::optional<Shape> &Given, Shape &Own,
                  unsigned &Assumed) {
    if (Given && (Assumed || !volume(Own))) {
      Own = *Given;
      Assumed = 0;
    }
  };
  Adopt(Described.FixedBlock, Launch.Block, Input.AssumedBlockAxes);
  if (Hint) {
    Adopt(Hint->Block, Launch.Block, Input.AssumedBlockAxes);
    Adopt(Hint->Grid, Launch.Grid, Input.AssumedGridAxes);
  }
  unsigned ThreadAxes = 0, BlockAxes = 0;
  for (const FunctionDecl *Function : Source.Code.reachableFrom(Input.Kernel)) {
    ThreadAxes |= Source.Code.of(Function).ThreadAxes;
    BlockAxes |= Source.Code.of(Function).BlockAxes;
  }
  assumeBlock(Input, ThreadAxes, Described.MaxThreads);
  assumeGrid(Input, BlockAxes);
  completeArguments(Source, Input, Hint);
  Launch.ShapesAssumed = Input.AssumedBlockAxes || Input.AssumedGridAxes ||
                         !Input.IsDynamicSharedKnown;

  const FunctionDecl *Pattern = Input.Kernel->getTemplateInstantiationPattern();
  Launch.Kernel = Described.Name;
  Launch.Definition =
      Source.Where.beside(Input.Kernel)
          .of((Pattern ? Pattern : Input.Kernel)->getSourceRange());
  Launch.MangledName = linkName(Input.Kernel);
}

} // namespace cudamem
