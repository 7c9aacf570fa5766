package bench;

import clojure.java.api.Clojure;

/** Runs the namespace bench.loops. */
public class InClojure extends Language {
    @Override
    Loops loops(long value) {
        Clojure.var("clojure.core", "require").invoke(Clojure.read("bench.loops"));
        return (Loops) Clojure.var("bench.loops", "loops").invoke(value);
    }
}
