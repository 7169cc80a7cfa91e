// Reads as much of nvcc's PTX as it takes to find a kernel's instructions and
// the source lines that they come from.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PTX_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PTX_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace cudamem {

struct SourceLine {
  /// Without its folder, which differs in a bundle.
  std::string File;
  int64_t Line = 0;
};

struct PtxInstruction {
  /// Where it starts in the module's text, and ends past its semicolon.
  size_t Offset = 0, End = 0;
  /// `%p1` or `!%p1`; empty when it always runs.
  std::string Guard;
  /// `ld.global.f32` has three.
  std::vector<std::string> Opcode;
  std::vector<std::string> Operands;
  /// Its line, then that of each call that was inlined to reach it.
  std::vector<SourceLine> Lines;

  bool has(const std::string &Part) const;
};

struct PtxFunction {
  std::string Name;
  bool IsKernel = false;
  std::vector<int64_t> ParameterBytes;
  /// Offsets of its first word, of its opening brace and past its closing one.
  size_t Begin = 0, Body = 0, End = 0;
};

struct PtxBody {
  std::vector<PtxInstruction> Instructions;
  /// The sizes of the variables in scope; 0 for dynamic shared memory.
  std::map<std::string, int64_t> Variables;
};

class PtxModule {
public:
  explicit PtxModule(std::string Source);

  /// With comments blanked out.
  const std::string &text() const { return Text; }
  /// Where the `.version`, `.target` and `.address_size` lines end.
  size_t headerEnd() const { return HeaderEnd; }
  const std::vector<PtxFunction> &functions() const { return Functions; }
  PtxBody readBody(const PtxFunction &F) const;

private:
  void readTopLevel();

  std::string Text;
  size_t HeaderEnd = 0;
  std::vector<PtxFunction> Functions;
  std::map<std::string, int64_t> Variables;
  std::map<std::string, std::string> Files;
};

/// The parts of \p Text between any of \p Separators, none of them empty.
std::vector<std::string> splitText(const std::string &Text,
                                   const char *Separators);

/// 4 for `f32` or `bf16x2`, and 0 for a word that names no type.
int64_t ptxTypeBytes(const std::string &Word);

} // namespace cudamem

#endif
