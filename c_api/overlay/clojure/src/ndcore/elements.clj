(ns ^:no-doc ndcore.elements
  "Moves elements between Clojure's data and arrays. `ndcore.core` has the public names."
  (:require [ndcore.core.runtime :as rt])
  (:import (java.io Writer)
           (ndcore DataType NDArray NDManager)))

(defmethod print-method NDArray [array ^Writer writer]
  (.write writer (str array)))

(defn making
  "Returns what `make` makes with the enclosing manager. With none, that is the caller's to close."
  [make]
  (rt/checked
    (if-some [manager (rt/current-manager)]
      (make manager)
      (with-open [manager (NDManager/newBaseManager)]
        (rt/detach manager (make manager))))))

(defn- from-java [^NDManager manager data]
  (let [shape (long-array 0)]
    (condp instance? data
      (class (float-array 0)) (.create manager ^floats data shape)
      (class (double-array 0)) (.create manager ^doubles data shape)
      (class (long-array 0)) (.create manager ^longs data shape)
      (class (int-array 0)) (.create manager ^ints data shape)
      (class (short-array 0)) (.create manager ^shorts data shape)
      (class (byte-array 0)) (.create manager ^bytes data shape)
      (class (boolean-array 0)) (.create manager ^booleans data shape)
      (.create manager ^objects data shape))))

(defn- from-clojure [^NDManager manager data]
  (let [rank (count (take-while rt/nested? (iterate first data)))
        [items & sizes] (rt/unnested rank data)
        shape (long-array (or sizes []))
        kind (cond
               (empty? items) :double
               (every? boolean? items) :boolean
               (every? integer? items) :long
               (every? number? items) :double
               :else (throw (IllegalArgumentException. "An array holds either numbers or booleans")))]
    (if (zero? rank)
      (case kind
        :boolean (.create manager (boolean data))
        :long (.create manager (long data))
        :double (.create manager (double data)))
      (case kind
        :boolean (.create manager (boolean-array items) shape)
        :long (.create manager (rt/->longs items) shape)
        :double (.create manager (rt/->doubles items) shape)))))

(defn- primitives? [data]
  (some #(.isPrimitive ^Class %)
        (take-while some? (iterate #(.getComponentType ^Class %) (class data)))))

(defn from-data ^NDArray [data]
  (making #(if (primitives? data) (from-java % data) (from-clojure % data))))

(defn- flat [^NDArray array]
  (condp contains? (.dtype array)
    #{DataType/BOOL} (.toBooleanArray array)
    #{DataType/FLOAT32 DataType/FLOAT64} (.toDoubleArray array)
    #{DataType/UINT64} (map #(if (neg? %) (+ % 18446744073709551616N) %) (.toLongArray array))
    #{DataType/COMPLEX64 DataType/COMPLEX128} (with-open [real (.real array) imag (.imag array)]
                                                (mapv vector (flat real) (flat imag)))
    (.toLongArray array)))

(defn to-data [^NDArray array]
  (rt/checked (rt/nested (.shape array) (flat array))))

(defn shape ^longs [sizes]
  (rt/->longs (or (rt/many sizes) [])))
