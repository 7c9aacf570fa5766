(ns bench.loops
  (:require [tally.core :as tally]))

(set! *warn-on-reflection* true)

(defmacro ^:private sum-of
  "The sum wraps, as it does in Java."
  [calls call]
  `(loop [i# 0, sum# 0]
     (if (< i# ~calls)
       (recur (unchecked-inc i#) (unchecked-add sum# ~call))
       sum#)))

(defn loops [value]
  (let [counter (tally/counter-new value)]
    (reify bench.Loops
      (handle [_ calls] (sum-of calls (tally/counter-value counter)))
      (outScalar [_ calls] (sum-of calls (tally/counter-read counter)))
      (string [_ calls text] (sum-of calls (tally/initial text))))))
