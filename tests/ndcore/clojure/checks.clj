(require '[ndcore.core :as nd] '[ndcore.autograd :as autograd] '[ndcore.fft :as fft])

(defn- refused? [f]
  (try (f) false (catch IllegalArgumentException _ true)))

(nd/with-manager [_]
  (doseq [[data dtype] {true :bool, 3 :int64, [] :float64, [[] []] :float64, [[[1.5] [2.0]]] :float64}]
    (assert (= [data dtype] ((juxt nd/->vec nd/dtype) (nd/array data))) data))
  (assert (= :float32 (nd/dtype (nd/array (into-array [(float-array 2)])))))
  (assert (= [18446744073709551615N] (nd/->vec (nd/array [-1] :uint64))))
  (assert (= [[3.0 0.0] [-1.0 0.0]] (nd/->vec (fft/fft (nd/array [1.0 2.0])))))
  (doseq [data [[[1] [2 3]] [1 [2]] [[1] 2] [1 true] ["a"] nil]]
    (assert (refused? #(nd/array data)) data))
  (assert (= :shape (try (nd/+ (nd/ones 2) (nd/ones 3)) (catch Exception e (:kind (ex-data e))))))
  (assert (refused? #(autograd/recording (nd/array nil))))
  (assert (not (autograd/is-recording))))

(with-open [a (nd/array [1 2])]
  (assert (= [nil "[1 2]"] [(nd/get-manager a) (pr-str a)])))
