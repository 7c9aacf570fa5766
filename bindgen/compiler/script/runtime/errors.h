/* Exceptions. Each is a record whose first slots are these. */
#ifndef PY_ERRORS_H
#define PY_ERRORS_H

#include "object.h"

enum {
    PY_ERROR_MESSAGE, /* A str. Null if it follows from the arguments. */
    PY_ERROR_ARGS,    /* A tuple[Any, ...]. Null if the message is the only one. */
    PY_ERROR_FILE,    /* A str: where it was first raised. Null until compiled code has seen it. */
    PY_ERROR_LINE,
    PY_ERROR_CAUSE,
    PY_ERROR_SLOTS
};

/* clang-format off */
#define PY_EXCEPTIONS(X) \
    X(Exception, BaseException) \
    X(ArithmeticError, Exception) X(OverflowError, ArithmeticError) X(ZeroDivisionError, ArithmeticError) \
    X(AssertionError, Exception) X(AttributeError, Exception) X(MemoryError, Exception) \
    X(LookupError, Exception) X(IndexError, LookupError) X(KeyError, LookupError) \
    X(NameError, Exception) X(UnboundLocalError, NameError) \
    X(OSError, Exception) X(FileNotFoundError, OSError) X(IsADirectoryError, OSError) \
    X(NotADirectoryError, OSError) X(PermissionError, OSError) \
    X(RuntimeError, Exception) X(NotImplementedError, RuntimeError) X(RecursionError, RuntimeError) \
    X(StopIteration, Exception) X(TypeError, Exception) X(ValueError, Exception) \
    X(UnicodeError, ValueError) X(UnicodeDecodeError, UnicodeError) X(UnicodeEncodeError, UnicodeError) \
    X(JSONDecodeError, ValueError) X(PatternError, Exception)
/* clang-format on */

extern const py_type py_BaseException;
#define PY_DECLARE(name, base) extern const py_type py_##name;
PY_EXCEPTIONS(PY_DECLARE)
#undef PY_DECLARE

/* These return null. The format is printf's, and gives UTF-8. */
py_ref py_raise(py_context *cx, const py_type *type, const char *format, ...) PY_COLD
    __attribute__((format(printf, 3, 4)));
/* Takes over `message`, and leaves the error that is there if that is null. */
py_ref py_raise_text(py_context *cx, const py_type *type, py_ref message) PY_COLD;
py_ref py_raise_with(py_context *cx, const py_type *type, py_value argument) PY_COLD;
py_ref py_raise_bare(py_context *cx, const py_type *type) PY_COLD;
py_ref py_no_memory(py_context *cx) PY_COLD;
py_ref py_overflow(py_context *cx) PY_COLD;

/* Says where the error is, unless that is known. */
void py_locate(py_context *cx, py_ref file, int line) PY_COLD;
/* As `BaseException.__str__`, and `args`. */
py_ref py_error_text(py_context *cx, py_ref error);
py_ref py_error_args(py_context *cx, py_ref error);

#endif
