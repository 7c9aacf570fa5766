cmake_minimum_required(VERSION 3.25)
project(ndcore LANGUAGES C CXX)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(known_isas baseline avx2 avx512)
else()
  set(known_isas baseline)
endif()
set(NDCORE_ISAS "${known_isas}" CACHE STRING "The instruction sets that each *.simd.cpp is compiled for")
set(NDCORE_SANITIZE "" CACHE STRING "Sanitizers: address,undefined or thread")
option(NDCORE_ALLOW_UNDEFINED "Link although some functions have no definition" OFF)

foreach(isa IN LISTS NDCORE_ISAS)
  if(NOT isa IN_LIST known_isas)
    message(FATAL_ERROR "NDCORE_ISAS names '${isa}', but this processor has only: ${known_isas}")
  endif()
endforeach()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/dependencies.cmake)
include(cmake/openblas.cmake)
include(cmake/notices.cmake)

include_directories(include src kernels)
add_compile_options(
  -Wall -Wextra -Wno-psabi -fno-math-errno -pthread -ffunction-sections -fdata-sections
  # Callers may pass any integer as an enum.
  $<$<COMPILE_LANGUAGE:CXX>:-fno-strict-enums>
  # The library holds no path of the machine that built it.
  "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=" "-ffile-prefix-map=${WHEEL_pythran}/="
  "-ffile-prefix-map=${WHEEL_nlohmann-json}/=")
add_link_options(-pthread)
foreach(isa IN LISTS NDCORE_ISAS)
  add_compile_definitions(ND_HAS_${isa})
endforeach()
if(NDCORE_SANITIZE)
  add_compile_options(
    -fsanitize=${NDCORE_SANITIZE} -fno-sanitize=enum -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${NDCORE_SANITIZE})
  # Optimising instrumented code takes many times as long.
  set(last_flags -Og)
endif()

file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS src/*.simd.cpp)
file(GLOB_RECURSE plain_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER plain_sources EXCLUDE REGEX "\\.simd\\.cpp$")
file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.c)

set(flags_avx2 -mavx2 -mfma)
set(flags_avx512 ${flags_avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl
  # GCC 12 warns of its own intrinsics.
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>")

# Processors predict its branches better than one indirect jump.
set_source_files_properties(src/graph/accumulator.simd.cpp PROPERTIES COMPILE_OPTIONS -fno-jump-tables)

# Compiles `sources` with the remaining arguments as flags, and appends the result to `objects`.
function(add_objects name sources)
  if(sources)
    add_library(${name} OBJECT ${sources})
    target_compile_options(${name} PRIVATE ${ARGN} ${last_flags})
    set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
  endif()
endfunction()

# Of an inline function that several objects define, the linker keeps the first copy. That must be the one
# that every processor can run, so wider instruction sets come later.
add_objects(plain "${plain_sources}" -O2 -ffp-contract=off)
add_objects(kernels "${kernel_sources}" -O2 -ffp-contract=fast)
foreach(isa IN LISTS known_isas)
  if(isa IN_LIST NDCORE_ISAS OR isa STREQUAL "baseline")
    add_objects(${isa} "${simd_sources}" -O3 -ffp-contract=off -DND_ISA=${isa} ${flags_${isa}})
  endif()
endforeach()

set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
add_library(ndcore SHARED ${objects})
set_target_properties(ndcore PROPERTIES
  LINKER_LANGUAGE CXX LINK_DEPENDS "${exports}" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
target_link_libraries(ndcore PRIVATE openblas m)
# The pool's threads and thread-local destructors outlive any dlclose.
target_link_options(ndcore PRIVATE "LINKER:--version-script=${exports}" LINKER:--gc-sections,-z,nodelete)
if(NOT NDCORE_SANITIZE)
  target_link_options(ndcore PRIVATE -static-libstdc++ -static-libgcc)
endif()
if(NDCORE_ALLOW_UNDEFINED)
  target_link_options(ndcore PRIVATE LINKER:-z,lazy)
elseif(NOT NDCORE_SANITIZE)
  target_link_options(ndcore PRIVATE LINKER:--no-undefined)
endif()
