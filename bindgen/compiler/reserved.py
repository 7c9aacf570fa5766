"""Names that no bundle can give a parameter. Pipelines need these too, and compile without NumPy."""

# The keywords of C and C++, macros that compilers or common headers define, and what the header itself uses.
RESERVED = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl complex concept
const const_cast consteval constexpr constinit continue decltype default delete do double dynamic_cast else
enum errno explicit export extern false float for friend goto i386 if imaginary inline int linux long
mutable namespace new noexcept noreturn not not_eq nullptr operator or or_eq private protected public
register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast
stderr stdin stdout struct switch template this thread_local throw true try typedef typeid typename typeof
union unix unsigned using virtual void volatile while xor xor_eq I EOF NAN NULL INFINITY DATA_FOLDER model
error result status self
"""
