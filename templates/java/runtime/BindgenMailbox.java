package bindgen_package;

import java.util.ArrayList;
import java.util.List;

/** Work left for the one thread that may do it: nodes to free, and releases to run. */
class BindgenMailbox {
    private volatile List<Object> mail;

    final boolean hasMail() {
        return mail != null;
    }

    /** Leaves a {@link BindgenNode} or a {@link Runnable}. */
    void post(Object work) {
        synchronized (BindgenGraph.LOCK) {
            List<Object> all = mail == null ? new ArrayList<>() : mail;
            all.add(work);
            mail = all;
        }
    }

    final List<Object> takeMail() {
        synchronized (BindgenGraph.LOCK) {
            List<Object> all = mail;
            mail = null;
            return all == null ? List.of() : all;
        }
    }
}
