;; Functions as blocks, and predictors. The frozen zoo is in the folder "zoo1".
(require '[ndcore.core :as nd] '[ndcore.training :as training] '[ndcore.zoo :as zoo])

(nd/with-manager [_]
  (let [x (nd/array [[1.0 2.0]])
        block (training/block #(nd/* % (nd/array [10.0 100.0])))
        before (nd/memory-in-use)]
    (with-open [y (nd/block-forward block x)]
      (assert (= [[10.0 200.0]] (nd/->vec y))))
    (assert (= before (nd/memory-in-use)))
    (assert (= [[9.0 16.0]] (nd/->vec (nd/cached-op-forward (training/cached #(nd/* % %) x) (nd/+ x 2))))))

  (let [gain (training/call-block
              #(nd/* (nd/call-input %) (nd/call-parameter % "gain" [1] :zeros)))
        trainer (nd/trainer gain :mse (nd/optimizer-sgd 0.25))
        progress (training/progress-printer System/out)]
    (nd/trainer-fit trainer (nd/array [[1.0]]) (nd/array [[2.0]]) {:progress progress})
    (nd/with-scope [_]
      (zoo/publish (nd/model "gain" "1" "sums" (nd/cached-op gain [(nd/array [[1.0]])])) "zoo1")))

  (with-open [models (zoo/open "zoo1")]
    (assert (= ["gain" "strongest" "strongest"] (map :name (zoo/list models))))
    (assert (= :value (try (zoo/load models "weakest") (catch Exception e (:kind (ex-data e))))))
    (let [predictor (zoo/predictor (zoo/load models {:version "1.9"})
                                   (fn [_ pixel] (nd/array pixel :float32))
                                   (fn [_ scores] {:more (map #(nd/+ scores %) [1])}))]
      (assert (= [2.0 3.0 4.0] (nd/->vec (first (:more (zoo/predict predictor [1 2 3])))))))))

(println (nd/memory-in-use) "bytes are in use")
