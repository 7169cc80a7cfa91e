cudamem_library(files PCH support USES findings)
