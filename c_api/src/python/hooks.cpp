// Destructors for the Python package's overlay. They run while an exception is pending, on threads that
// Python does not know, and as the interpreter exits, when a callback written in Python would lose the
// exception or crash. The library is not linked to Python: the overlay hands over the few functions that are
// needed.
#include <dlpack/dlpack.h>

#include <mutex>

#include "ndcore.h"

namespace {

// The same fields as _Functions in the overlay's _cpython.py.
struct Python {
    int (*capsule_is_valid)(void *capsule, const char *name);
    void *(*capsule_get_pointer)(void *capsule, const char *name);
    int (*is_initialized)();
    int (*ensure_gil)();
    void (*release_gil)(int state);
    void (*decref)(void *object);
};

Python python;

// A consumer renames the capsule, and then the deleter is its own to call.
template <class Tensor> void delete_unless_consumed(void *capsule, const char *name) {
    if (python.capsule_is_valid(capsule, name)) {
        auto *tensor = static_cast<Tensor *>(python.capsule_get_pointer(capsule, name));
        tensor->deleter(tensor);
    }
}

void destroy_capsule(void *capsule) {
    delete_unless_consumed<DLManagedTensorVersioned>(capsule, "dltensor_versioned");
    delete_unless_consumed<DLManagedTensor>(capsule, "dltensor");
}

void release_object(void *object) {
    if (python.is_initialized()) {
        const int state = python.ensure_gil();
        python.decref(object);
        python.release_gil(state);
    }
}

} // namespace

// Gives the destructor of a DLPack capsule, and the release of memory whose context is a Python object.
ND_API void nd_python_hooks(const void *functions, nd_release *capsule_destructor, nd_release *release) {
    static std::once_flag once;
    std::call_once(once, [&] { python = *static_cast<const Python *>(functions); });
    *capsule_destructor = destroy_capsule;
    *release = release_object;
}
