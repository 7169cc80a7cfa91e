// The requests that CUB's loads and stores and `wmma`'s loads make.

#include "analysis/library/Models.h"

#include "analysis/facts/Shapes.h"

using namespace clang;

namespace cudamem {
namespace {

/// No thread has more items in registers.
constexpr int64_t MaxItems = 64;

/// The name of an enumerator that is a template's argument.
StringRef enumeratorOf(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Integral)
    if (const EnumDecl *Enum = Argument.getIntegralType()->getAsEnumDecl())
      for (const EnumConstantDecl *Each : Enum->enumerators())
        if (llvm::APSInt::isSameValue(Each->getInitVal(),
                                      Argument.getAsIntegral()))
          return Each->getName();
  return "";
}

Value times(WarpContext &W, const Value &V, int64_t Factor) {
  return W.apply(Operator::Multiply, V, Value::integer(Factor), LongType);
}

Value plus(WarpContext &W, const Value &A, const Value &B) {
  return W.apply(Operator::Add, A, B, LongType);
}

bool isAligned(const Value &Address, LaneMask Active, int64_t Bytes) {
  int64_t Bits = 0;
  for (unsigned Lane : lanes(Active))
    Bits |= Address.at(Lane);
  return Bits % Bytes == 0;
}

} // namespace

bool moveBlockTile(WarpContext &W, const Call &C) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(C.Callee->getParent());
  StringRef Name = identifierOf(Class);
  if ((Name != "BlockLoad" && Name != "BlockStore") || C.Sources.size() < 2 ||
      !C.Sources[0]->getType()->isPointerType())
    return false;
  const TemplateArgumentList &Given = Class->getTemplateArgs();
  int64_t Items = Given[2].getAsIntegral().getExtValue();
  StringRef Algorithm = enumeratorOf(Given[3]);
  if (Items > MaxItems || Algorithm.empty())
    return false;

  // Item `i` of a thread is element `First + i * Step` of the tile.
  Value Rank = W.threadRank(), First = Rank;
  int64_t Step = volume(W.blockShape());
  if (hasWord(Algorithm, {"DIRECT", "VECTORIZE"})) {
    First = times(W, Rank, Items);
    Step = 1;
  } else if (hasWord(Algorithm, {"WARP"})) {
    Value Lane = W.laneId();
    First = plus(
        W, times(W, W.apply(Operator::Subtract, Rank, Lane, LongType), Items),
        Lane);
    Step = WarpSize;
  }
  QualType Element = C.Sources[0]->getType()->getPointeeType();
  int64_t Bytes = W.Types.size(Element), Alignment = W.Types.alignment(Element);
  bool IsGuarded = C.Arguments.size() > 2;
  int64_t Together = 1;
  if (int64_t Vector = std::min<int64_t>(Items & -Items, 4);
      hasWord(Algorithm, {"VECTORIZE"}) && !IsGuarded &&
      isAligned(C.Arguments[0], W.activeLanes(), Vector * Bytes))
    Alignment = std::min<int64_t>((Together = Vector) * Bytes, MaxAccessBytes);

  for (int64_t Item = 0; Item < Items; Item += Together) {
    Value Index = plus(W, First, Value::integer(Item * Step));
    W.when(IsGuarded ? W.apply(Operator::Less, Index, C.Arguments[2], LongType)
                     : Value::integer(1),
           true, [&] {
             W.access(W.advance(C.Arguments[0], Index, Bytes),
                      {Name == "BlockLoad" ? Operation::Load : Operation::Store,
                       Together * Bytes, Alignment, C.Sources[0],
                       /*IsAddress=*/true});
           });
  }
  return true;
}

/// The compiler turns a load of 16-bit operands from shared memory into
/// `ldmatrix`, for which eight lanes name eight rows of 16 bytes.
bool loadFragment(WarpContext &W, const Call &C) {
  constexpr int64_t ElementBytes = 2, RowsTogether = 8, Depth = 16;
  const Object *From =
      C.Sources.size() == 3 ? W.objectAt(C.Arguments[1]) : nullptr;
  if (!From || From->Kind != Storage::Shared ||
      W.Types.size(C.Sources[1]->getType()->getPointeeType()) != ElementBytes)
    return false;
  const TemplateArgumentList &Given =
      cast<ClassTemplateSpecializationDecl>(
          C.Sources[0]->getType()->getAsCXXRecordDecl())
          ->getTemplateArgs();
  auto Is = [&](unsigned Index, StringRef Tag) {
    return identifierOf(Given[Index].getAsType()->getAsTagDecl()) == Tag;
  };
  bool IsA = Is(0, "matrix_a");
  int64_t Other = Given[IsA ? 1 : 2].getAsIntegral().getExtValue();
  int64_t Rows = IsA == Is(5, "row_major") ? Other : Depth;
  int64_t Pieces = Other * Depth / RowsTogether;
  for (int64_t Start = 0; Start < Pieces; Start += WarpSize) {
    Value Piece = plus(W, W.laneId(), Value::integer(Start));
    auto Part = [&](Operator Op) {
      return W.apply(Op, Piece, Value::integer(Rows), LongType);
    };
    Value Index =
        plus(W,
             W.apply(Operator::Multiply, Part(Operator::Remainder),
                     C.Arguments[2], LongType),
             times(W, Part(Operator::Divide), MaxAccessBytes / ElementBytes));
    WithLanes Givers = W.onlyOn(firstLanes(Pieces - Start));
    W.access(W.advance(C.Arguments[1], Index, ElementBytes),
             {Operation::Load, MaxAccessBytes, MaxAccessBytes, C.Sources[1],
              /*IsAddress=*/true});
  }
  return true;
}

} // namespace cudamem
