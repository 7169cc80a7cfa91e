# probes/ travels as text and is compiled where the GPU is. Of it the tool
# itself needs only the format of the records.
cudamem_library(runtime-verify PCH support FOLDERS . verdicts probes/common
                USES findings)
target_compile_definitions(cudamem-runtime-verify INTERFACE CUDAMEM_VERIFY)
foreach(folder IN ITEMS common device observer runner)
  cudamem_embed(probes-${folder}.inc probes/${folder}/*)
endforeach()
cudamem_embed(probes-script.inc probes/run.sh)
