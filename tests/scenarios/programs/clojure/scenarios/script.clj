(ns scenarios.script
  "Collects one scenario's values, as the table writes them."
  (:require [clojure.string :as string])
  (:import (java.util Locale)))

(def ^:private values (atom []))

(defn- text [value]
  (cond
    (nil? value) "none"
    (string? value) value
    (float? value) (String/format Locale/ROOT "%.2f" (object-array [value]))
    (bytes? value) (text (map #(bit-and 0xff (long %)) value))
    (seqable? value) (string/join "," (map text value))
    :else (str value)))

(defn see [& seen]
  (swap! values into (map text seen)))

(defn report [scenario]
  (println (str (string/replace (name scenario) "-" "_") "=" (string/join "|" @values)))
  (reset! values []))
