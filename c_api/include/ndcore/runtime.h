/* Errors, threads and memory. */
#ifndef NDCORE_RUNTIME_H
#define NDCORE_RUNTIME_H

#include "types.h"

/** The version of the interface. Each release that adds to it has a higher one. */
#define ND_VERSION 1

/** The ND_VERSION that the library was built with. */
ND_API int32_t nd_version(void);

/** The message of the last failure on this thread. It names the function and its operands' shapes. */
ND_API const char *nd_last_error(void);

/** The status of the last failure on this thread. */
ND_API nd_status nd_last_status(void);

/** Sets how many threads one operation may use, from 1 to 1024. Results do not depend on it. */
ND_API nd_status nd_set_threads(int32_t count);

/** How many threads one operation may use: at first NDCORE_THREADS, or the number of CPUs. */
ND_API int32_t nd_threads(void);

/** The instruction set in use: "baseline", "avx2" or "avx512". NDCORE_ISA can name a lower one. */
ND_API const char *nd_instruction_set(void);

/** The bytes of elements that live arrays hold. */
ND_API int64_t nd_memory_in_use(void);

/** The bytes that freed arrays left for reuse. */
ND_API int64_t nd_memory_cached(void);

/** Gives the cached bytes back to the system. */
ND_API void nd_memory_trim(void);

/** Makes allocations fail that would take the memory in use beyond `bytes`. Zero means no limit. */
ND_API nd_status nd_set_memory_limit(int64_t bytes);

#endif
