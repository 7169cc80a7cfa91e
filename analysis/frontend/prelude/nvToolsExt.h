// Newer toolkits keep this header only in a subfolder.
#include <nvtx3/nvToolsExt.h>
