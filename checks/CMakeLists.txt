cudamem_embed(CheckPages.inc ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
cudamem_library(checks PCH support USES rewrites)
