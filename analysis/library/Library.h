// Models of library functions. They let the parser skip the bodies in system
// headers, and say more exactly what a call does than its body would.

#ifndef CUDAMEM_ANALYSIS_LIBRARY_LIBRARY_H
#define CUDAMEM_ANALYSIS_LIBRARY_LIBRARY_H

#include <memory>

namespace cudamem {

class DeviceLibrary;
class HostLibrary;
struct Program;

std::unique_ptr<DeviceLibrary> makeDeviceLibrary(Program &Source);
std::unique_ptr<HostLibrary> makeHostLibrary(Program &Source);

} // namespace cudamem

#endif
