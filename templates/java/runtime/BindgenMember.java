package bindgen_package;

/** What a manager can have to close: a native object, another resource, or a child. */
class BindgenMember {
    /** The manager that will close this member, or null. It is always null for a child. */
    BindgenRoster roster;

    /** Its place in the {@link BindgenMembers} that holds it, whose latch guards it. */
    int index;

    /** Leaves its manager, if it has one. */
    final void unlink() {
        BindgenRoster from = roster;
        if (from != null) {
            from.members.remove(this);
        }
    }
}
