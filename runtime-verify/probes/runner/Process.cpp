#include "runtime-verify/probes/runner/Process.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace cudamem {
namespace {

/// As a shell reports it.
constexpr int CannotStart = 127;

std::vector<char *> pointersTo(const std::vector<std::string> &Strings) {
  std::vector<char *> Pointers;
  Pointers.reserve(Strings.size());
  for (const std::string &Text : Strings)
    Pointers.push_back(const_cast<char *>(Text.c_str()));
  return Pointers;
}

pid_t startChild(const Command &C) {
  std::vector<char *> Arguments = pointersTo(C.Arguments);
  std::vector<char *> Environment = pointersTo(C.Environment);
  for (char **Setting = environ; *Setting; ++Setting) {
    bool IsReplaced = false;
    for (const std::string &Own : C.Environment)
      IsReplaced |= !std::strncmp(*Setting, Own.c_str(), Own.find('=') + 1);
    if (!IsReplaced)
      Environment.push_back(*Setting);
  }
  Arguments.push_back(nullptr);
  Environment.push_back(nullptr);
  pid_t Child = fork();
  // Both set the group, since either may run first.
  if (Child >= 0)
    setpgid(Child, Child);
  if (Child)
    return Child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(open(C.LogFile.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600),
       STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  if (C.Directory.empty() || chdir(C.Directory.c_str()) == 0)
    execvpe(Arguments[0], Arguments.data(), Environment.data());
  _exit(CannotStart);
}

} // namespace

std::string Exit::describe() const {
  if (TimedOut || Signal == SIGALRM)
    return "ran past the time limit";
  if (Signal)
    return std::string("was ended by a signal (") + strsignal(Signal) + ")";
  return Code == CannotStart ? "could not be started"
                             : "exited with status " + std::to_string(Code);
}

Exit runCommand(const Command &C) {
  auto Deadline = std::chrono::steady_clock::now() +
                  std::chrono::seconds(C.TimeLimitSeconds);
  pid_t Child = startChild(C);
  if (Child < 0)
    return {CannotStart};
  Exit Result;
  // The child is reaped last, so that its group's number cannot be reused.
  siginfo_t State = {};
  while (waitid(P_PID, Child, &State, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         !State.si_pid && !Result.TimedOut) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    Result.TimedOut = std::chrono::steady_clock::now() > Deadline;
  }
  kill(-Child, SIGKILL);
  int Status = 0;
  waitpid(Child, &Status, 0);
  Result.Code = WIFEXITED(Status) ? WEXITSTATUS(Status) : 0;
  Result.Signal = WIFSIGNALED(Status) ? WTERMSIG(Status) : 0;
  return Result;
}

void runInParallel(const std::vector<std::function<void()>> &Tasks) {
  cpu_set_t Cores;
  sched_getaffinity(0, sizeof Cores, &Cores);
  std::atomic<size_t> Next(0);
  std::vector<std::thread> Threads(CPU_COUNT(&Cores));
  for (std::thread &Thread : Threads)
    Thread = std::thread([&] {
      for (size_t Index = Next++; Index < Tasks.size(); Index = Next++)
        Tasks[Index]();
    });
  for (std::thread &Thread : Threads)
    Thread.join();
}

} // namespace cudamem
