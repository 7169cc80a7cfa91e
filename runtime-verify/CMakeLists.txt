# probes/ travels as text and is compiled where the GPU is. Of it the tool
# itself needs only the format of the records.
cudamem_library(runtime-verify PCH support FOLDERS . verdicts probes/common
                USES frontend)
target_compile_definitions(cudamem-runtime-verify INTERFACE CUDAMEM_VERIFY)
foreach(folder IN ITEMS common device observer runner)
  cudamem_embed(probes-${folder}.inc probes/${folder}/*)
endforeach()
cudamem_embed(probes-script.inc probes/run.sh)

# For the unit tests, the parts of the runner that need no toolkit. The rest is
# declared only so that clang-tidy and editors know how it is compiled.
set(portable Arrivals Instrument Kernels Numbers Process Ptx Races Sites Summaries
             UnsetReads)
list(TRANSFORM portable REPLACE "(.+)"
     "${CMAKE_CURRENT_SOURCE_DIR}/probes/runner/\\1.cpp")
add_library(cudamem-probes STATIC EXCLUDE_FROM_ALL ${portable})
target_link_libraries(cudamem-probes PUBLIC cudamem-runtime-verify)
target_precompile_headers(cudamem-probes REUSE_FROM cudamem-pch-support)

find_path(CUDAMEM_CUPTI_INCLUDE cupti.h HINTS ENV CUDA_PATH ENV CUDA_HOME
          PATHS /usr/local/cuda PATH_SUFFIXES include extras/CUPTI/include)
if(CUDAMEM_CUPTI_INCLUDE)
  file(GLOB rest CONFIGURE_DEPENDS probes/runner/*.cpp probes/observer/*.cpp)
  list(REMOVE_ITEM rest ${portable})
  add_library(cudamem-gpu-probes OBJECT EXCLUDE_FROM_ALL ${rest})
  set_target_properties(cudamem-gpu-probes PROPERTIES CXX_STANDARD 17)
  target_include_directories(cudamem-gpu-probes SYSTEM PRIVATE
    ${CUDAMEM_CUPTI_INCLUDE} ${CUDAMEM_CUPTI_INCLUDE}/../../../include)
endif()
