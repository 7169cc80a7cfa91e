cudamem_library(cache PCH support FOLDERS ../cache USES frontend)
cudamem_library(engine PCH support USES cache checks files)
