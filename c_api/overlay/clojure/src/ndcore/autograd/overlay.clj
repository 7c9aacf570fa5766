(in-ns 'ndcore.autograd)

(clojure.core/defn- within [on body]
  `(clojure.core/let [recording# (set-recording ~on)
                      training# (set-training ~on)]
     (try
       ~@body
       (finally
         (set-recording recording#)
         (set-training training#)))))

(defmacro recording
  "Runs `body` while this thread records for `backward`, with dropout and batch norm as in training."
  [& body]
  (within true body))

(defmacro paused
  "Runs `body` without recording, and with dropout and batch norm as in inference."
  [& body]
  (within false body))
