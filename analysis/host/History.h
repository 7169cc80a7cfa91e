// The writes that gave an object its bytes. Each write points to the one
// before, and a path remembers only the latest. Two ranges hold the same bytes
// when both lead back, through copies, to the same range after the same write.

#ifndef CUDAMEM_ANALYSIS_HOST_HISTORY_H
#define CUDAMEM_ANALYSIS_HOST_HISTORY_H

#include "analysis/interpreter/Memory.h"

#include <optional>

namespace clang {
class Expr;
} // namespace clang

namespace cudamem {

/// Bytes of one object. A part with a symbol has the number 0.
struct Extent {
  int64_t Offset = 0, Size = ToTheEnd;
  SymbolId OffsetSymbol = 0, SizeSymbol = 0;

  static Extent of(const Value &Address, const Value &Bytes);
  bool operator==(const Extent &) const = default;
  bool isConcrete() const { return !OffsetSymbol && !SizeSymbol; }
  bool mayOverlap(const Extent &Other) const;
  bool covers(const Extent &Inner) const;
};

/// What a range held just after a write.
struct Identity {
  uint32_t Version = 0;
  Extent Range;

  bool operator==(const Identity &) const = default;
};

struct Write {
  uint32_t Previous = 0;
  Extent Range;
  /// For a copy: what it brought, and its index among the reported copies.
  std::optional<Identity> Source;
  std::optional<unsigned> Copy;
  /// For a copy on the host: the download that brought its source's bytes.
  std::optional<unsigned> Download;
  /// For a write of one value all over.
  const clang::Expr *Fill = nullptr;
};

class History {
public:
  uint32_t add(const Write &Next);
  /// The latest version of any object.
  uint32_t newest() const { return Writes.size() - 1; }
  /// The version that last wrote any of \p Range, or 0.
  uint32_t lastWrite(uint32_t Version, const Extent &Range) const;
  /// That write, if it wrote all of \p Range.
  const Write *coveringWrite(uint32_t Version, const Extent &Range) const;
  std::optional<Identity> identity(uint32_t Version, const Extent &Range) const;

private:
  std::vector<Write> Writes{1};
};

} // namespace cudamem

#endif
