#include "analysis/frontend/Compilation.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace cudamem {

std::optional<std::string> precompile(const ParseInput &Input) {
  ParseErrors Errors;
  auto Buffer = std::make_shared<PCHBuffer>();
  compile(Input, TU_Prefix, Errors, [&](CompilerInstance &Compiler) {
    return std::make_unique<PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), "", "", Buffer,
        Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false);
  });
  if (!Buffer->IsComplete || !Errors.all().empty())
    return std::nullopt;
  return std::string(Buffer->Data.data(), Buffer->Data.size());
}

} // namespace cudamem
