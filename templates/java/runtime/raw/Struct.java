package bindgen_package.raw;

/** A view of a C struct or union at an address. It neither owns the memory nor checks that it is alive. */
public abstract class Struct {
    private final long address;

    Struct(long address) {
        if (address == 0) {
            throw new NullPointerException("cannot view NULL as a " + getClass().getSimpleName());
        }
        this.address = address;
    }

    /** Returns the pointer to pass to C. */
    public final long address() {
        return address;
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName() + "@0x" + Long.toHexString(address);
    }
}
