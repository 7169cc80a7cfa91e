#include "runtime-verify/probes/observer/Pointers.h"

#include "runtime-verify/probes/common/Driver.h"

#include <cstring>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>
#include <vector>

namespace cudamem {
namespace {

/// Larger copies are not compared: the observer would need as much again.
constexpr uint64_t MaxComparedBytes = uint64_t(1) << 31;

/// Fails where a plain read would crash the program.
bool readPageable(uint64_t Address, void *To, size_t Bytes) {
  iovec Local{To, Bytes}, Remote{hostPointer(Address), Bytes};
  return process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0) ==
         static_cast<ssize_t>(Bytes);
}

} // namespace

PointerFacts describePointer(uint64_t Address) {
  PointerFacts Facts;
  unsigned Type = 0, IsManaged = 0;
  CUpointer_attribute Names[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
      CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void *Values[] = {&Type, &IsManaged, &Facts.Base, &Facts.Bytes,
                    &Facts.Device};
  DRIVER(cuPointerGetAttributes)(5, Names, Values, Address);
  char First = 0;
  if (!Type)
    return {readPageable(Address, &First, 1) ? "pageable" : "unmapped"};
  Facts.Space = IsManaged                    ? "managed"
                : Type == CU_MEMORYTYPE_HOST ? "pinned"
                                             : "device";
  return Facts;
}

std::optional<std::string> readRegion(const Region &R) {
  PointerFacts Facts = describePointer(R.Address);
  bool Fits = R.Address + R.span() <= Facts.Base + Facts.Bytes;
  if (R.span() > MaxComparedBytes || R.Width > R.Pitch ||
      (Facts.Space != "pageable" && !Fits))
    return std::nullopt;
  std::string Bytes(R.span(), 0);
  if (Facts.Space == "pinned")
    std::memcpy(Bytes.data(), hostPointer(R.Address), Bytes.size());
  else if (Facts.Space == "pageable"
               ? !readPageable(R.Address, Bytes.data(), Bytes.size())
               : DRIVER(cuMemcpyDtoH)(Bytes.data(), R.Address, Bytes.size()) !=
                     CUDA_SUCCESS)
    return std::nullopt;
  for (uint64_t Row = 1; Row < R.Rows; ++Row)
    std::memmove(&Bytes[Row * R.Width], &Bytes[Row * R.Pitch], R.Width);
  Bytes.resize(R.Rows * R.Width);
  return Bytes;
}

uint64_t bytesOnHost(uint64_t Address, uint64_t Bytes) {
  uint64_t Page = sysconf(_SC_PAGESIZE), Start = Address / Page * Page;
  std::vector<unsigned char> Pages((Address + Bytes - Start + Page - 1) / Page);
  mincore(hostPointer(Start), Pages.size() * Page, Pages.data());
  uint64_t Mapped = 0;
  for (unsigned char Flags : Pages)
    Mapped += Flags & 1;
  return Mapped * Page;
}

} // namespace cudamem
