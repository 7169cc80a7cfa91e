cudamem_library(findings PCH support USES hardware)
