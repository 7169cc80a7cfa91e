cudamem_library(rewrites PCH ast USES analysis)
