(ns ndcore.training
  "Functions as blocks and graphs, and progress as text."
  (:require [ndcore.core :as nd])
  (:import (java.io PrintStream)
           (ndcore ProgressPrinter)))

(defn call-block
  "Returns a block whose function is given the call, where it finds its inputs, parameters and children.
  It returns an array or a sequence of them. Each run frees the arrays that it made."
  ^ndcore.Block [f]
  (nd/block-custom
   (fn [call]
     (nd/with-manager [_]
       (let [result (f call)]
         (run! #(nd/call-add-output call %) (if (sequential? result) result [result]))
         0)))))

(defn block
  "Returns a block with no parameters, from a function of its inputs."
  ^ndcore.Block [f]
  (call-block (fn [call] (apply f (mapv #(nd/call-input call %) (range (nd/call-input-count call)))))))

(defn cached
  "Records a function as a graph, on examples whose first axis is the batch."
  ^ndcore.CachedOp [f & examples]
  (with-open [recorded (block f)]
    (nd/cached-op recorded (vec examples))))

(defn progress-printer
  "Returns a :progress for `trainer-fit`, which prints a line after each epoch, and every ten seconds within one."
  ([]
   (progress-printer System/err))
  ([^PrintStream out]
   (let [printer (ProgressPrinter. out)]
     (fn [epoch batch batches loss accuracy]
       (.call printer (long epoch) (long batch) (long batches) (double loss) (double accuracy))))))
