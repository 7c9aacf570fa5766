package bindgen_package;

/**
 * The conditions on a borrowed handle beyond those of its owner. Lenders keep no list of their
 * borrows, so borrowing in a loop costs no memory, and a check costs the same at any depth.
 *
 * @param stamp set if the borrow ends at the owner's next invalidating call
 * @param guard set if a {@code send} object is borrowed from a {@code shared} one
 * @param home set if a confined object is borrowed from one that is not
 */
record BindgenLease(Stamp stamp, BindgenGuard guard, BindgenHome home) {
    static final BindgenLease NONE = new BindgenLease(null, null, null);

    /** The owner's epoch in which a borrow is valid. */
    static final class Stamp {
        private final Stamp lender;
        private long epoch;

        Stamp(Stamp lender, long epoch) {
            this.lender = lender;
            this.epoch = epoch;
        }

        /** Sets the epoch of this borrow and of those that it came from. */
        void renew(long newEpoch) {
            for (Stamp stamp = this; stamp != null; stamp = stamp.lender) {
                stamp.epoch = newEpoch;
            }
        }

        boolean endsBefore(long ownersEpoch) {
            return epoch < ownersEpoch;
        }
    }

    boolean hasEnded(BindgenNode owner) {
        return stamp != null && stamp.endsBefore(owner.epoch);
    }

    /** Follows the owner's {@code enter}, which it undoes if it fails. */
    void enter(BindgenNode owner, String name, boolean exclusive) {
        try {
            if (hasEnded(owner)) {
                throw new IllegalStateException(
                        name + " was borrowed from a " + owner.type.name + " that has since changed");
            }
            if (home != null && !home.isCurrent()) {
                throw home.wrongThread(name);
            }
            if (guard != null) {
                guard.acquire(name);
            }
        } catch (IllegalStateException refusal) {
            owner.leave(exclusive);
            throw refusal;
        }
    }

    void leave() {
        if (guard != null) {
            guard.release();
        }
    }
}
