(in-ns 'ndcore.autograd)

(defmacro recording
  "Runs `body` while this thread records for `backward`, with dropout and batch norm as in training.
  A virtual thread is refused."
  [& body]
  `(clojure.core/with-open [collector# (ndcore.GradientCollector.)]
     ~@body))

(defmacro paused
  "Runs `body` without recording, and with dropout and batch norm as in inference."
  [& body]
  `(clojure.core/with-open [collector# (ndcore.GradientCollector/pause)]
     ~@body))
