/* ndcore: n-dimensional arrays with the functions of the Python Array API standard, 2025.12.
 *
 * These rules hold for every function.
 *
 * - It returns an nd_status. After a failure its outputs are untouched, and nd_last_error() says what went
 *   wrong. No exception and no abort ever leaves the library.
 * - An object that comes back through a pointer is the caller's to free. A list or a string that comes back
 *   lies in this thread's memory until its next call, and the arrays in such a list are the caller's.
 * - NAME_count is the length of NAME. A null list is an absent one, which is not the same as an empty one.
 * - Text is UTF-8. Strides count elements. A negative axis counts from the last.
 * - Any thread may call any function. Writing elements that another thread uses gives unspecified values.
 *
 * The interface only ever grows: no function, constant or meaning is changed or removed.
 */
#ifndef NDCORE_H
#define NDCORE_H

#include "ndcore/array.h"
#include "ndcore/autograd.h"
#include "ndcore/blocks.h"
#include "ndcore/creation.h"
#include "ndcore/elementwise.h"
#include "ndcore/exchange.h"
#include "ndcore/fft.h"
#include "ndcore/graph.h"
#include "ndcore/indexing.h"
#include "ndcore/linalg.h"
#include "ndcore/manipulation.h"
#include "ndcore/nn.h"
#include "ndcore/random.h"
#include "ndcore/reductions.h"
#include "ndcore/runtime.h"
#include "ndcore/searching.h"
#include "ndcore/training.h"
#include "ndcore/zoo.h"

#endif
