(ns algebra-test
  (:require [algebra.core :as alg]
            [algebra.stats :as stats]
            [algebra.tensor :as tensor]
            [clojure.test :refer [deftest is run-tests use-fixtures]]))

(use-fixtures :each (fn [test] (alg/with-manager [_] (test)) (is (zero? (alg/live)))))

(defn- items [x] (vec (alg/values x)))

(deftest numbers-stand-for-handles
  (let [x (alg/vector [1 2 4])]
    (is (= [8.5 6.5 2.5] (items (alg/+ (alg/- 10 (alg/times x 2)) 1/4 0.25))))
    (is (= [-1.0 -2.0 -4.0] (items (alg/- x))))
    (is (= [0.0 0.0 1.0] (items (alg/< 2 x))))
    (is (= [2.0 3.0 5.0] (items (alg/add x true))))
    (is (= [1.8446744073709552E19] (items (alg/add 0 18446744073709551615N))))
    (let [live (alg/live)]
      (alg/add-inplace x 1)
      (is (thrown? IllegalArgumentException (alg/add 1 18446744073709551616N)))
      (is (= [[2.0 3.0 5.0] live] [(items x) (alg/live)])))))

(deftest optional-arguments
  (let [x (alg/of 1 2 4)]
    (is (= [3 false] [(alg/size x) (alg/empty? x)]))
    (is (= [7.0 2.0 5.0 8.0] [(alg/sum x) (alg/sum x 1) (alg/sum x [0 2]) (alg/sum x {:start 1})]))
    (is (= [[2.0 4.0] [2.0 4.0 8.0] [1.0 2.0 3.0]] (map items [(alg/take x) (alg/scale x) (alg/clip x {:max 3})])))
    (is (= [2.0 1.0 4.0] [(alg/end x) (alg/end x {:skip nil}) (alg/end x :right 0)]))
    (is (= [1.0 2.0 4.0 8.0] (items (alg/concat [(alg/of [8]) x] {:reverse true}))))
    (is (= [] (items (alg/of))))
    (is (thrown-with-msg? IllegalArgumentException #":begin is no option" (alg/sum x {:begin 1})))
    (is (= [7.0 {:low 1.0 :high 4.0}] [(stats/sum (alg/- x)) (stats/bounds x)]))))

(deftest tensors
  (let [{:keys [scores found]} (alg/model-run (alg/model) [[1 2 3] [4 -5 6]] [false false])
        sums (alg/int32-tensor1 [0 10])]
    (is (= [[0.0 0.0] [[1 1]]] (map alg/tensor->vec [scores found])))
    (is (= [[11.0]] (alg/tensor->vec (tensor/matmul [[1 2]] [[3] [4]]))))
    (is (= [0x4000] (alg/tensor->vec (tensor/narrow [1] 2))))
    (tensor/accumulate sums [1 2 3 4])
    (is (= [3 17] (alg/tensor->vec sums)))
    (is (thrown-with-msg? IllegalArgumentException #"C writes" (tensor/accumulate [0] [1 2])))
    (is (thrown-with-msg? IllegalArgumentException #"ragged" (tensor/matmul [[1 2] [3]] [[1]])))
    (is (thrown-with-msg? IllegalArgumentException #"2 axes" (tensor/matmul [1 2] [[1]])))))

(defn -main []
  (let [{:keys [fail error]} (run-tests 'algebra-test)]
    (System/exit (min 1 (+ fail error)))))
