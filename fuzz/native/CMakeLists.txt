# ndcore and its harnesses as one libFuzzer program, built for the least compile time that still finds faults.
cmake_minimum_required(VERSION 3.25)
project(ndcore_fuzz LANGUAGES C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

cmake_path(SET core NORMALIZE "${PROJECT_SOURCE_DIR}/../../c_api")
include("${core}/cmake/dependencies.cmake")
include("${core}/cmake/openblas.cmake")

include_directories("${core}/include" "${core}/src" "${core}/kernels")
add_compile_definitions(ND_HAS_baseline)
add_compile_options(
  -Wno-psabi -fno-math-errno -ffp-contract=off -fno-omit-frame-pointer -gline-tables-only -gdwarf-4)
set(checked -fsanitize=address,undefined -fno-sanitize=enum,vptr,function -fno-sanitize-recover=all)

file(GLOB_RECURSE simd CONFIGURE_DEPENDS "${core}/src/*.simd.cpp")
file(GLOB_RECURSE operations CONFIGURE_DEPENDS "${core}/src/*.cpp")
file(GLOB kernels CONFIGURE_DEPENDS "${core}/kernels/*.c")
file(GLOB harnesses CONFIGURE_DEPENDS *.cpp)
list(TRANSFORM operations REPLACE "^${core}/src/" "")
set(parsers exchange/json.cpp exchange/npy.cpp exchange/safetensors.cpp arrange/index_text.cpp base/array.cpp)
list(REMOVE_ITEM operations ${parsers})
list(FILTER operations EXCLUDE REGEX "\\.simd\\.cpp$")
list(TRANSFORM operations PREPEND "${core}/src/")
list(TRANSFORM parsers PREPEND "${core}/src/")

function(add_objects name sources)
  add_library(${name} OBJECT ${sources})
  target_compile_options(${name} PRIVATE ${ARGN})
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# Coverage is of the code that reads a file or acts on what it says. The loops over elements are only checked.
add_objects(parsers "${parsers}" -O1 ${checked} -fsanitize=fuzzer-no-link)
add_objects(operations "${operations}" -O0 ${checked} -fsanitize=fuzzer-no-link)
add_objects(kernels "${kernels}" -O0 -fsanitize=address)
add_objects(simd "${simd}" -O0 -DND_ISA=baseline -fsanitize=address -fno-sanitize-address-use-after-scope
  "SHELL:-mllvm -asan-stack=0")
add_objects(harnesses "${harnesses}" -O0 -Wall -Wextra -fsanitize=address "-DREPOSITORY=\"${core}/..\"")
set(bundle -O1 ${checked} -fsanitize=fuzzer-no-link "-I${core}/../bindgen/compiler/runtime")
add_objects(mapped bundle_weights.c ${bundle} -DLOADS=loads_mapped)
add_objects(portable bundle_weights.c ${bundle} -DLOADS=loads_portable -DNDK_PORTABLE)
# GCC's name, by which the cache of freed blocks is turned off.
set_source_files_properties("${core}/src/base/storage.cpp" PROPERTIES COMPILE_DEFINITIONS __SANITIZE_ADDRESS__)

add_executable(ndcore_fuzz ${objects})
target_link_libraries(ndcore_fuzz PRIVATE openblas m)
target_link_options(ndcore_fuzz PRIVATE -pthread -fsanitize=address,undefined,fuzzer)
