(ns tour
  "A short tour of ndcore. It prints the same numbers in each language."
  (:require [ndcore.core :as nd]
            [ndcore.fft :as fft]
            [ndcore.linalg :as linalg]
            [ndcore.random :as random])
  (:import (java.util Locale)))

(defn- show [label array]
  (apply println label (for [value (flatten (nd/->vec array))]
                         (String/format Locale/ROOT "%.6f" (object-array [value])))))

(defn -main []
  (nd/with-manager [_]
    (let [a (nd/array [[4.0 1 2] [1 3 0] [2 0 5]])
          b (nd/+ (nd/* 2 a) (nd/array [10 20 30]))]
      (show "broadcast" b)
      (show "indexed" (nd/get b "1:, ::2"))
      (show "sums" (nd/sum b {:axis 0}))

      (random/seed 7)
      (let [noise (random/normal 3)]
        (show "noise" noise)
        (show "solved" (linalg/solve a noise)))
      (show "spectrum" (nd/abs (fft/fft (nd/get b "0")))))))
