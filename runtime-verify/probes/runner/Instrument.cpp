#include "runtime-verify/probes/runner/Instrument.h"

#include <cctype>

namespace cudamem {
namespace {

struct TextEdit {
  size_t Removed = 0;
  std::string Inserted;
};
using TextEdits = std::multimap<size_t, TextEdit>;

std::string editKernel(const PtxModule &Module, const PtxFunction &Kernel,
                       TextEdits Edits) {
  const std::string &Text = Module.text();
  for (const PtxFunction &F : Module.functions())
    if (F.IsKernel && F.Begin != Kernel.Begin)
      Edits.insert({F.Begin, {F.End - F.Begin, ""}});
  // A probe keeps such variables in device memory, whatever their size.
  const std::string Managed = ".attribute(.managed)";
  for (size_t At = Text.find(Managed); At < Text.size();
       At = Text.find(Managed, At + 1))
    Edits.insert({At, {Managed.size(), ""}});
  std::string Edited;
  size_t Copied = 0;
  for (const auto &[At, Edit] : Edits) {
    Edited += Text.substr(Copied, At - Copied) + Edit.Inserted;
    Copied = At + Edit.Removed;
  }
  return Edited + Text.substr(Copied);
}

/// The recorder is called by all lanes alike, since a branch around the call
/// could leave the warp split.
std::string openGuardedScope(const std::string &Guard) {
  std::string Code = "{ .reg .b32 %cudamemOn, %cudamemLow;\n"
                     ".reg .b64 %cudamemAt, %cudamemVariable;\n";
  if (Guard.empty())
    return Code + "mov.b32 %cudamemOn, 1;\n";
  bool IsNegated = Guard[0] == '!';
  return Code + "selp.b32 %cudamemOn, " + (IsNegated ? "0, 1, " : "1, 0, ") +
         Guard.substr(IsNegated) + ";\n";
}

bool hasWideAddress(const Site &S) {
  return S.Space == TraceSpace::Global || S.Space == TraceSpace::Generic;
}

std::string computeAddress(const Site &S) {
  if (hasWideAddress(S))
    return "mov.u64 %cudamemAt, " + S.Base +
           ";\nadd.s64 %cudamemAt, %cudamemAt, " + S.Offset + ";\n";
  // These addresses have 32 bits, in registers of either size.
  bool IsRegister = S.Base != S.Variable && !std::isdigit(S.Base[0]);
  return (IsRegister ? "cvt.u32.u32" : "mov.u32") +
         (" %cudamemLow, " + S.Base) + ";\nadd.s32 %cudamemLow, %cudamemLow, " +
         S.Offset + ";\ncvt.s64.s32 %cudamemAt, %cudamemLow;\n";
}

std::string recordSite(const Site &S, size_t Number) {
  std::string Code = openGuardedScope(S.Instruction.Guard);
  if (S.Lanes < TraceLanes)
    Code += "mov.u32 %cudamemLow, %laneid;\n"
            "set.lt.u32.u32 %cudamemLow, %cudamemLow, " +
            std::to_string(S.Lanes) +
            ";\nand.b32 %cudamemOn, %cudamemOn, %cudamemLow;\n";
  return Code + computeAddress(S) + "mov.u64 %cudamemVariable, " +
         (S.Variable.empty() ? "0" : S.Variable) +
         ";\ncall cudamemRecord, (%cudamemOn, " + std::to_string(Number) +
         ", " + std::to_string(static_cast<unsigned>(S.Space)) +
         ", %cudamemAt, %cudamemVariable, " +
         (S.BulkBytes.empty() ? std::to_string(S.Width) : S.BulkBytes) +
         "); }\n";
}

/// Opens a scope in which \p Register holds a harmless address for \p S.
std::string computeSafeAddress(const Site &S, const std::string &Register) {
  std::string Code = openGuardedScope("") + computeAddress(S);
  if (hasWideAddress(S))
    Code += "call (%cudamemAt), cudamemBacked, (%cudamemAt, " +
            std::to_string(S.Operation == "load") + ");\n";
  return Code + ".reg .b64 " + Register + ";\nand.b64 " + Register +
         ", %cudamemAt, " + std::to_string(-S.Width) + ";\n";
}

void closeScope(const PtxInstruction &I, TextEdits &Edits) {
  // Ahead of other insertions here, which may belong to the next instruction.
  Edits.insert(Edits.lower_bound(I.End), {I.End, {0, " }"}});
}

void defuse(const Site &S, const std::string &Text, TextEdits &Edits) {
  size_t Open = Text.find('[', S.Instruction.Offset);
  for (size_t Skipped = 0; Skipped < S.AddressIndex; ++Skipped)
    Open = Text.find('[', Open + 1);
  std::string Register = "%cudamemSafe" + std::to_string(S.AddressIndex);
  Edits.insert({S.Instruction.Offset, {0, computeSafeAddress(S, Register)}});
  Edits.insert({Open, {Text.find(']', Open) - Open, "[" + Register}});
  closeScope(S.Instruction, Edits);
}

/// `bar` is short for `barrier.aligned`, which a split warp must not reach.
void unalignBarrier(const PtxInstruction &I, const std::string &Text,
                    TextEdits &Edits) {
  std::string Opcode = "barrier";
  for (size_t Part = 1; Part < I.Opcode.size(); ++Part)
    if (I.Opcode[Part] != "aligned")
      Opcode += "." + I.Opcode[Part];
  size_t At = Text.find("bar", I.Offset + I.Guard.size());
  Edits.insert({At, {Text.find_first_of(" \t\r\n%", At) - At, Opcode}});
}

void narrowMask(const Site &S, size_t Number, const std::string &Text,
                TextEdits &Edits) {
  const PtxInstruction &I = S.Instruction;
  Edits.insert(
      {I.Offset,
       {0, openGuardedScope(I.Guard) + "mov.b32 %cudamemLow, " + S.Base +
               ";\ncall (%cudamemLow), cudamemPresent, (%cudamemOn, " +
               std::to_string(Number) + ", %cudamemLow);\n"}});
  Edits.insert({Text.rfind(S.Base, I.End - S.Base.size()),
                {S.Base.size(), "%cudamemLow"}});
  closeScope(I, Edits);
}

std::string replaceNull(const std::string &Register) {
  return "\ncall (" + Register + "), cudamemOrSpare, (" + Register + ");";
}

std::string replaceGridRead(const PtxInstruction &I) {
  const std::string &Special = I.Operands[1];
  std::string Type = I.Opcode[0] == "cvt" ? I.Opcode[1] : I.Opcode.back();
  return "\n{ .reg .b32 %cudamemValue;\ncall (%cudamemValue), " +
         std::string(Special[1] == 'n' ? "cudamemGridSize"
                                       : "cudamemBlockIndex") +
         ", (" + std::to_string(Special.back() - 'x') + ");\n" +
         (I.Guard.empty() ? "" : "@" + I.Guard) + " cvt.u" + Type.substr(1) +
         ".u32 " + I.Operands[0] + ", %cudamemValue; }";
}

} // namespace

bool readsGrid(const PtxInstruction &I) {
  return I.Operands.size() == 2 && (I.Operands[1].rfind("%ctaid.", 0) == 0 ||
                                    I.Operands[1].rfind("%nctaid.", 0) == 0);
}

std::string isolateKernel(const PtxModule &Module, const PtxFunction &Kernel) {
  return editKernel(Module, Kernel, {});
}

std::string instrumentKernel(const PtxModule &Module, const PtxFunction &Kernel,
                             const Hooks &Added, const PtxModule &Recorder) {
  TextEdits Edits;
  auto Insert = [&](size_t At, const std::string &Code) {
    Edits.insert({At, {0, Code}});
  };
  Insert(Module.headerEnd(), Recorder.text().substr(Recorder.headerEnd()));
  for (const auto &[End, Register] : Added.LoadedPointers)
    Insert(End, replaceNull(Register));
  for (const PtxInstruction &I : Added.GridReads)
    Insert(I.End, replaceGridRead(I));
  for (size_t Number = 0; Number < Added.Sites.size(); ++Number)
    Insert(Added.Sites[Number].Instruction.Offset,
           recordSite(Added.Sites[Number], Number));
  for (const PtxInstruction &I : Added.Barriers)
    Insert(I.Offset, openGuardedScope(I.Guard) +
                         "call cudamemPassBarrier, (%cudamemOn); }\n");
  for (const Site &S : Added.Defused)
    defuse(S, Module.text(), Edits);
  for (size_t Number = 0; Number < Added.Meetings.size(); ++Number)
    if (const Site &S = Added.Meetings[Number]; S.Operation == "mask")
      narrowMask(S, Number, Module.text(), Edits);
    else
      unalignBarrier(S.Instruction, Module.text(), Edits);
  return editKernel(Module, Kernel, std::move(Edits));
}

} // namespace cudamem
