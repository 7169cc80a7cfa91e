#include "analysis/frontend/ParseErrors.h"

#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudamem {
namespace {

/// Enough to place the damage in any real file. Input that is not code at all
/// would otherwise go on for long.
constexpr size_t MaxErrors = 10000;
/// What these headers of older toolkits declared is in the prelude.
constexpr llvm::StringLiteral RemovedHeaders[] = {
    "cuda_surface_types.h",     "cuda_texture_types.h",
    "math_functions.hpp",       "sm_11_atomic_functions.h",
    "sm_12_atomic_functions.h", "sm_13_double_functions.h",
    "surface_functions.h",      "texture_fetch_functions.h"};

/// Whether nvcc accepts the code and Clang keeps it whole in spite of the
/// error. Most arise because host functions are parsed as device functions too.
bool isHarmless(const Diagnostic &Info) {
  switch (Info.getID()) {
  case diag::err_ref_bad_target: // Its second argument is 1 for a variable.
    return Info.getRawArg(1) == 1;
  case diag::err_asm_invalid_escape:
  case diag::err_asm_invalid_input_constraint:
  case diag::err_asm_invalid_input_size:
  case diag::err_asm_invalid_output_constraint:
  case diag::err_asm_invalid_output_size:
  case diag::err_asm_unknown_register_name:
  case diag::err_attributes_are_not_compatible:
  case diag::err_capture_bad_target:
  case diag::err_constexpr_var_requires_const_init:
  case diag::err_cuda_device_exceptions:
  case diag::err_cuda_grid_constant_not_allowed:
  case diag::err_cuda_nonstatic_constdev:
  case diag::err_cuda_ovl_target:
  case diag::err_cuda_vla:
  case diag::err_goto_into_protected_scope:
  case diag::err_invalid_thread:
  case diag::err_member_extra_qualification:
  case diag::err_pragma_loop_compatibility:
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_switch_into_protected_scope:
  case diag::err_target_unsupported_type:
  case diag::err_thread_unsupported:
  case diag::err_variadic_device_fn:
  case diag::err_vla_unsupported:
    return true;
  default:
    return false;
  }
}

SourceLocation inUserCode(const Diagnostic &Info) {
  if (!Info.hasSourceManager() || Info.getLocation().isInvalid())
    return {};
  const SourceManager &Sources = Info.getSourceManager();
  SourceLocation Where = Sources.getExpansionLoc(Info.getLocation());
  return Sources.isInSystemHeader(Where) ? SourceLocation() : Where;
}

void stopParsing(const DiagnosticsEngine &Diagnostics) {
  const_cast<DiagnosticsEngine &>(Diagnostics).setErrorLimit(1);
}

class IncludeWatcher : public PPCallbacks {
public:
  IncludeWatcher(Preprocessor &PP, std::vector<ParseError> &Errors)
      : PP(PP), Errors(Errors) {}

  bool FileNotFound(StringRef) override { return true; }

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange NameRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!File && !PP.getDiagnostics().hasFatalErrorOccurred() &&
        !llvm::is_contained(RemovedHeaders, Name))
      Errors.push_back(
          {ParseError::MissingHeader,
           PP.getSourceManager().getExpansionLoc(NameRange.getBegin()),
           ("header '" + Name + "' not found").str(), Name.str()});
  }

private:
  Preprocessor &PP;
  std::vector<ParseError> &Errors;
};

} // namespace

void ParseErrors::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                   const Diagnostic &Info) {
  if (Level == DiagnosticsEngine::Note) {
    if (TakesNotes && Errors.back().Where.isInvalid())
      Errors.back().Where = inUserCode(Info);
    return;
  }
  TakesNotes = Level >= DiagnosticsEngine::Error && !isHarmless(Info);
  if (!TakesNotes)
    return;
  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Errors.push_back({Level == DiagnosticsEngine::Fatal ? ParseError::Fatal
                                                      : ParseError::Ordinary,
                    inUserCode(Info), Message.str().str()});
  if (Errors.size() >= MaxErrors)
    stopParsing(*Info.getDiags());
}

std::unique_ptr<PPCallbacks> ParseErrors::watchIncludes(Preprocessor &PP) {
  return std::make_unique<IncludeWatcher>(PP, Errors);
}

std::vector<ParseError> ParseErrors::all() const {
  std::vector<ParseError> Relevant;
  llvm::copy_if(Errors, std::back_inserter(Relevant), [](const ParseError &E) {
    return E.Where.isValid() || E.Is != ParseError::Ordinary;
  });
  return Relevant;
}

} // namespace cudamem
