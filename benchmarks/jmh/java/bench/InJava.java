package bench;

import tally.Counter;
import tally.Tally;

/** What Scala and Clojure are compared with. */
public class InJava extends Language {
    @Override
    Loops loops(long value) {
        Counter counter = Counter.create(value);
        return new Loops() {
            @Override
            public long handle(int calls) {
                long sum = 0;
                for (int i = 0; i < calls; i++) {
                    sum += counter.value();
                }
                return sum;
            }

            @Override
            public long outScalar(int calls) {
                long sum = 0;
                for (int i = 0; i < calls; i++) {
                    sum += counter.read();
                }
                return sum;
            }

            @Override
            public long string(int calls, String text) {
                long sum = 0;
                for (int i = 0; i < calls; i++) {
                    sum += Tally.initial(text);
                }
                return sum;
            }
        };
    }
}
