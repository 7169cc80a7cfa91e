#include "analysis/frontend/MacroViews.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudamem {
namespace {

constexpr llvm::StringLiteral Differing[] = {
    SystemViewMacro,
    // The host compiler.
    "__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__",
    "__clang_version__", "__llvm__", "__GNUC__", "__GNUC_MINOR__",
    "__GNUC_PATCHLEVEL__", "__GNUG__", "__VERSION__",
    // The CUDA compiler.
    "__NVCC__", "__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__",
    "__CUDACC_VER_BUILD__", "__NVCC_DIAG_PRAGMA_SUPPORT__",
    "__CUDACC_DEVICE_ATOMIC_BUILTINS__", "__NV_NO_HOST_COMPILER_CHECK",
    "__CUDA__", "__NVPTX__", "__CLANG_RDC__",
    // Flags that would otherwise need a prelude of their own.
    "__CUDACC_EXTENDED_LAMBDA__", "__CUDACC_RELAXED_CONSTEXPR__",
    "__OPTIMIZE__", "__OPTIMIZE_SIZE__", "__NO_INLINE__", "__FAST_MATH__",
    "__EXCEPTIONS", "__cpp_exceptions", "__GXX_RTTI", "__cpp_rtti",
    "__STRICT_ANSI__", "linux", "unix"};

class ViewSwitcher : public PPCallbacks {
public:
  explicit ViewSwitcher(Preprocessor &PP) : PP(PP) {}

  void LexedFileChanged(FileID, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation Where) override {
    // The other view is kept in macros, which precompiled headers carry over.
    if (Macros.empty())
      for (StringRef Name : Differing)
        Macros.emplace_back(PP.getIdentifierInfo(Name),
                            PP.getIdentifierInfo("__other_view" + Name.str()));
    auto [Marker, OtherMarker] = Macros.front();
    if (!PP.getMacroInfo(SrcMgr::isSystem(Kind) ? OtherMarker : Marker))
      return;
    for (auto [Name, Other] : Macros) {
      MacroInfo *Leaving = PP.getMacroInfo(Name);
      set(Name, PP.getMacroInfo(Other), Where);
      set(Other, Leaving, Where);
    }
  }

private:
  void set(IdentifierInfo *Name, MacroInfo *Definition, SourceLocation Where) {
    if (Definition)
      PP.appendDefMacroDirective(Name, Definition, Where);
    else if (PP.getMacroInfo(Name))
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                        UndefMacroDirective(Where));
  }

  Preprocessor &PP;
  std::vector<std::pair<IdentifierInfo *, IdentifierInfo *>> Macros;
};

} // namespace

void keepMacroViewsApart(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<ViewSwitcher>(PP));
}

} // namespace cudamem
