package bindgen_package;

/** What generated calls do with handles that may be null, or that no caller will see. */
final class BindgenHandles {
    private BindgenHandles() {}

    /** Frees an object that nobody will see. The caller is about to throw something that matters more. */
    static void discard(BindgenType<?> type, long address) {
        try {
            if (address != 0) {
                type.own(address, null).close();
            }
        } catch (RuntimeException failure) {
            BindgenFailures.report(failure);
        }
    }

    /** Throws what a callback threw, if anything, having freed the object that the call made. */
    static void check(BindgenType<?> type, long address) {
        if (BindgenCallbacks.isPending()) {
            discard(type, address);
            BindgenCallbacks.check();
        }
    }

    static <T extends Handle> T fromRaw(BindgenType<T> type, long address, Handle[] dependencies) {
        if (address == 0) {
            throw new NullPointerException("cannot make a " + type.name + " from NULL");
        }
        try (BindgenCall call = new BindgenCall()) {
            for (Handle dependency : dependencies) {
                call.enter(dependency);
            }
            return call.finish(call.own(type, address, call.withEntered()));
        }
    }

    /** Returns what a handle depends on. Where that is unknown, the handle stands in for it. */
    static Handle parent(Handle handle, Class<? extends Handle> type) {
        Handle parent = handle == null ? null : handle.bindgenDependency(type);
        return parent == null ? handle : parent;
    }

    static long parentAddress(Handle handle, Class<? extends Handle> type) {
        return handle == null ? 0 : handle.bindgenDependencyAddress(type);
    }

    static void leave(Handle handle) {
        if (handle != null) {
            handle.bindgenLeave();
        }
    }

    static void leaveExclusive(Handle handle) {
        if (handle != null) {
            handle.bindgenLeaveExclusive();
        }
    }

    static void leaveAnyThread(Handle handle) {
        if (handle != null) {
            handle.bindgenLeaveAnyThread();
        }
    }
}
