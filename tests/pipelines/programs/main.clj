(require '[shop.core :as shop])

(with-open [^java.lang.AutoCloseable shop (shop/pipeline)
            ^java.lang.AutoCloseable till (shop/till ["tea"] 10)]
  (let [[tea gold] (shop/pipeline-parse shop ["tea" "-" "gold"])]
    (assert (= {:lines [{:name "gold" :amount 4}] :size :large :note "gold" :tip nil :pieces 4} gold))
    (assert (= [18.0 "$"] (shop/pipeline-bill shop tea 0 "$")))
    (assert (= [["z" [0 2]] ["a" [1]]] (seq (shop/pipeline-positions shop ["z" "a" "z"]))))
    (assert (= #{"b"} (shop/pipeline-stocked shop {"a" 1 "b" 2} #{2})))
    (assert (= [1 nil] [(shop/pipeline-find shop [[] [7]] 7) (shop/pipeline-find shop [] nil)]))
    (shop/till-sell till "tea")
    (assert (= 13 (shop/till-taken till)))
    (try
      (shop/pipeline-bill shop gold)
      (catch clojure.lang.ExceptionInfo e
        (let [{:keys [kind kinds file line]} (ex-data e)]
          (assert (= ["'gold'" :not-for-sale "prices.py" 12] [(ex-message e) kind file line]))
          (assert (kinds :lookup-error))
          (println "done"))))))
