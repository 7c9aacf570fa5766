package bindgen_package;

/** A link in one of a manager's circular lists, guarded by the graph's lock. */
class BindgenMember {
    /** The manager that will close this member, or null. */
    BindgenRoster roster;

    private BindgenMember older = this;
    private BindgenMember newer = this;

    /** Appends to the list of which this is the head. */
    final void append(BindgenMember member) {
        member.older = older;
        member.newer = this;
        older.newer = member;
        older = member;
    }

    /** Returns the newest member of the list of which this is the head, or null. */
    final BindgenMember newest() {
        return older == this ? null : older;
    }

    final void unlink() {
        older.newer = newer;
        newer.older = older;
        older = this;
        newer = this;
        roster = null;
    }
}
