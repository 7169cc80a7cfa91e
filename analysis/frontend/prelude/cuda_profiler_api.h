// Stands in for a header that comes in a package of its own.
#pragma once

extern "C" cudaError_t cudaProfilerStart(), cudaProfilerStop();
