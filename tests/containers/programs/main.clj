(require '[ledger.core :as ledger])

(def book (apply array-map (mapcat (fn [n] [(str "n" n) (vec (repeat n 2))]) (range 19 -1 -1))))
(def totals (ledger/totals book))
(assert (= [["n19" 38 2.0] ["n0" 0 nil]] [(first totals) (last totals)]))

(def grid (ledger/float32-tensor2 [[1 2 3] [4 5 6]]))
(def report {:book book :years #{1999 2000} :grid grid :best (first totals)})
(assert (= report (ledger/copy report)))
(assert (= (keys book) (keys (:book (ledger/copy report)))))
(assert (= 42.0 (ledger/sum grid [[[21]]]) (ledger/sum grid [] grid)))
(assert (= 9 (ledger/count #{7 8} ["x" 3 nil])))
(assert (try (ledger/count #{} ["x" 3]) false (catch IllegalArgumentException _ true)))

(try
  (ledger/fail 3)
  (catch clojure.lang.ExceptionInfo e
    (assert (= {:code 3 :function "ledger_fail" :kind :overdrawn :kinds #{:overdrawn :key-error :lookup-error}
                :type-name "Missing" :file "books.py" :line 12}
               (ex-data e)))
    (println "done")))
