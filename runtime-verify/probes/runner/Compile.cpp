#include "runtime-verify/probes/runner/Compile.h"

#include "runtime-verify/probes/runner/Ptx.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <unistd.h>

namespace cudamem {
namespace {

/// Old code that is analysed should be verified too.
constexpr const char *RemovedCalls =
    "#if CUDART_VERSION >= 13000\n"
    "#define cudaThreadSynchronize cudaDeviceSynchronize\n"
    "#define cudaThreadExit cudaDeviceReset\n"
    "#endif\n";

std::string firstError(const std::string &Output) {
  for (const std::string &Line : splitText(Output, "\n")) {
    size_t Error = std::min({Line.find("error"), Line.find("fatal"),
                             Line.find("undefined reference")});
    // The folders are the workspace's, and gone by the time anyone reads this.
    if (Error != std::string::npos)
      return Line.substr(Line.rfind('/', Error) + 1);
  }
  return "";
}

bool meansNothingToShell(const std::string &Flag) {
  return std::all_of(Flag.begin(), Flag.end(), [](unsigned char C) {
    return std::isalnum(C) || (C && std::strchr("+,-./:=_", C));
  });
}

} // namespace

std::string targetOf(const Workspace &W, const Record &Step) {
  for (const std::string &Target : Step.all("specificTarget"))
    if (Target == W.Target + "a" || Target == W.Target + "f")
      return Target;
  return W.Target;
}

bool runNvcc(const Workspace &W, const std::string &Id,
             std::vector<std::string> Arguments, std::string *Output,
             std::string Target) {
  if (Target.empty())
    Target = W.Target;
  // -arch=sm_90a would also build for compute_90, which lacks its instructions.
  std::string Virtual = "compute_" + Target.substr(Target.find('_') + 1);
  Arguments.insert(Arguments.begin(),
                   {W.Nvcc, "-w", "-arch=" + Virtual, "-code=" + Target});
  std::string Text;
  Exit Result = W.runTool(Id, std::move(Arguments), Text);
  if (Output)
    *Output = Text;
  if (!Result.succeeded()) {
    std::string Error = firstError(Text);
    W.fail(Id,
           "nvcc " + (Error.empty() ? Result.describe() : "failed: " + Error));
  }
  return Result.succeeded();
}

bool compileSource(const Workspace &W, const Record &Step,
                   const std::vector<std::string> &Arguments) {
  std::string Id = Step.text("id"), Wrapper = RemovedCalls;
  std::vector<std::string> All = Step.all("flag");
  // nvcc passes its arguments through a shell, so it gets only plain flags,
  // macros in a file, and links with plain names.
  auto Unsafe = std::find_if_not(All.begin(), All.end(), meansNothingToShell);
  if (Unsafe != All.end()) {
    W.fail(Id, "nvcc would let a shell read the flag " + *Unsafe);
    return false;
  }
  writeFile(W.path(Id + ".macros.h"), Step.text("macros"));
  All.push_back("-Xcompiler=-imacros," + Id + ".macros.h");
  int Links = 0;
  auto Link = [&](const std::string &Folder) {
    std::string Name = Id + "-" + std::to_string(Links++);
    std::string To = Folder[0] == '/' ? Folder : W.Bundle + "/" + Folder;
    return symlink(To.c_str(), W.path(Name).c_str()) == 0 ? Name : ".";
  };
  for (const std::string &Folder : Step.all("include"))
    All.push_back("-I" + Link(Folder));
  for (const std::string &Folder : Step.all("systemInclude"))
    All.insert(All.end(), {"-isystem", Link(Folder)});
  for (const std::string &File : Step.all("file")) {
    size_t Slash = File.rfind('/');
    Wrapper += "#include \"" +
               (Slash == std::string::npos
                    ? File
                    : Link(File.substr(0, Slash)) + File.substr(Slash)) +
               "\"\n";
  }
  writeFile(W.path(Id + ".cu"), Wrapper);
  All.insert(All.end(),
             {"--extended-lambda", "--expt-relaxed-constexpr", Id + ".cu"});
  All.insert(All.end(), Arguments.begin(), Arguments.end());
  return runNvcc(W, Id, All, nullptr, targetOf(W, Step));
}

} // namespace cudamem
