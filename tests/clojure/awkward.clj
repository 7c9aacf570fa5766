(ns awkward
  "Checks that the awkward library gives what its C source says."
  (:require [clojure.string :as string]
            [clojure.test :refer [deftest is run-tests successful?]]
            [org.type.edges.core :as e])
  (:import (clojure.lang ArityException)))

(deftest names
  (is (= [3 10 4 2 7] [(e/int 5 2) (e/let 1 2 3 4) (e/nil* 4) (e/close* 1) (e/when)]))
  (is (= [3 10] [(apply e/int [5 2]) (apply e/let [1 2 3 4])]))
  (is (= {:copy 2 :type 3 :product-arity 1} (e/turn {:copy 1 :type 2 :product-arity 3})))
  (is (= 1300 (e/f1299 1))))

(deftest documentation
  (is (string/starts-with? (:doc (meta #'e/int)) (System/getenv "COMMENT")))
  (is (= '([given val]) (:arglists (meta #'e/int))))
  (is (= [22 23] (map count (:arglists (meta #'e/weighted)))))
  (is (= "use \"int\"" (:deprecated (meta #'e/old))))
  (is (every? (comp :doc meta) (vals (ns-publics 'org.type.edges.core)))))

(deftest many-parameters
  (is (= (+ 253 2300) (apply e/weighted (repeat 22 1))))
  (is (= 276 (apply e/weighted (repeat 23 1))))
  (is (thrown? ArityException (apply e/weighted (repeat 24 1))))
  (is (= 253 (e/call-wide +))))

(deftest enums-and-flags
  (is (= [:m1499 1500 1501] (map e/next-big [:m1498 :m1499 1500])))
  (is (= [#{} #{:a 8} #{:a :b :ab} #{:b}] (map e/same-bits [#{} #{:a 8} [:a :b] :b])))
  (is (thrown-with-msg? IllegalArgumentException #":c is no bits.*:ab" (e/same-bits #{:c}))))

(deftest numbers
  (is (= ##Inf (e/same ##Inf)))
  (is (= [-1 -1 -1 -1.0 -1.0] (map #(% 1) [e/minus-i8 e/minus-i16 e/minus-i64 e/minus-f32 e/minus-f64])))
  (is (= [2 2 2 2.0 2.0] (map #(% inc 1) [e/via-i8 e/via-i16 e/via-i64 e/via-f32 e/via-f64])))
  (is (= [Long Long Long Double] (map class [(e/minus-i8 1) (e/minus-i16 1) (e/f0 1) (e/minus-f32 1)])))
  (is (thrown? ArithmeticException (e/f0 2147483648)))
  (is (thrown-with-msg? IllegalArgumentException #"256 does not fit" (e/size [256])))
  (is (= [-1 1 2] [(e/size) (e/size [255]) (e/size (java.nio.ByteBuffer/allocate 2))]))
  (is (= [false true] (map (comp some? e/maybe) [false true]))))

(deftest maps
  (is (= 2 (e/count-absent [nil "a" nil])))
  (is (= 7 (e/weigh {:leaves [{:weight 1 :bonus 2} {:weight 4}]})))
  (is (= (e/sample-tree) (e/sample-tree)))
  (is (thrown-with-msg? IllegalArgumentException #":weight" (e/weigh {:leaves [{}]})))
  (is (= 12 (e/through #(assoc % :class 10)))))

(deftest options
  (let [{:keys [level inner]} (e/outer-defaults)]
    (is (= (+ level (:depth inner) 3) (e/configure {:inner {:name "abc"}}))))
  (is (thrown-with-msg? IllegalArgumentException #":levle is no option" (e/configure {:levle 1}))))

(deftest managers
  (let [kept (e/with-manager [_]
               (is (= 9 (e/adopt #(e/object-new 9))))
               (is (= 4 (-> (e/array-new 1) (e/array-eq 4))))
               (e/object-new 1))]
    (is (e/closed? kept)))
  (is (thrown-with-msg? IllegalStateException #"needs a parent" (e/with-scope [_])))
  (is (zero? (e/live))))

(defn -main []
  (System/exit (if (successful? (run-tests 'awkward)) 0 1)))
