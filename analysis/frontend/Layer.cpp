#include "analysis/frontend/Layer.h"

#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/EndianStream.h"

using namespace clang;
namespace endian = llvm::support::endian;

namespace cudamem {
namespace {

constexpr size_t WordBytes = sizeof(uint64_t);

/// Those that were parsed, and not loaded.
auto parsedUserDeclarations(const ASTContext &AST) {
  return llvm::make_filter_range(
      AST.getTranslationUnitDecl()->noload_decls(), [&](const Decl *D) {
        return !D->isFromASTFile() && D->getLocation().isValid() &&
               !AST.getSourceManager().isInSystemHeader(D->getLocation());
      });
}

/// A null byte ends it.
StringRef choicesTextOf(StringRef Layer) {
  return precompiledHeaderOf(Layer).end();
}

} // namespace

void completeLayer(SmallVectorImpl<char> &Bytes, ASTWriter &Writer,
                   const ASTContext &AST, const Choices &Made) {
  size_t HeaderSize = Bytes.size();
  llvm::raw_svector_ostream Out(Bytes);
  Out << toJSON(Made) << '\0';
  endian::Writer Words(Out, llvm::endianness::little);
  for (const Decl *D : parsedUserDeclarations(AST))
    Words.write<uint64_t>(Writer.getDeclID(D).getRawValue());
  Words.write<uint64_t>(HeaderSize);
}

StringRef precompiledHeaderOf(StringRef Layer) {
  return Layer.take_front(endian::read64le(Layer.end() - WordBytes));
}

Choices choicesOf(ArrayRef<StringRef> Layers) {
  Choices All;
  for (StringRef Layer : Layers)
    All.add(llvm::cantFail(llvm::json::parse<Choices>(choicesTextOf(Layer))));
  return All;
}

std::vector<Decl *> userDeclarations(CompilerInstance &Compiler,
                                     ArrayRef<StringRef> Layers) {
  std::vector<Decl *> All;
  for (auto [Index, Layer] : llvm::enumerate(Layers)) {
    ASTReader &Reader = *Compiler.getASTReader();
    // Clang lists the layer that it was given first, then the one below.
    serialization::ModuleFile &File =
        Reader.getModuleManager()[Layers.size() - 1 - Index];
    for (const char *Word = choicesTextOf(Layer).end() + 1;
         Word < Layer.end() - WordBytes; Word += WordBytes)
      All.push_back(Reader.GetLocalDecl(
          File, LocalDeclID::get(Reader, File, endian::read64le(Word))));
  }
  llvm::append_range(All, parsedUserDeclarations(Compiler.getASTContext()));
  return All;
}

} // namespace cudamem
