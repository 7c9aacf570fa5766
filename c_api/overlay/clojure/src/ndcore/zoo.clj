(ns ndcore.zoo
  "Finding, loading, publishing and running models by name."
  (:refer-clojure :exclude [list load])
  (:require [ndcore.core :as nd]
            [ndcore.core.runtime :as rt])
  (:import (java.time Duration)
           (ndcore Model ModelZoo ModelZoo$Entry NDArray Predictor Translator TranslatorContext)))

(defn open
  "Reads the index in a folder, a jar or zip, \"classpath:folder\", or at an address. Close it with `with-open`.
  :cache is where checked copies of its files are kept, and :timeout-ms how long a server may be silent."
  (^ndcore.ModelZoo [location]
   (open location nil))
  (^ndcore.ModelZoo [location {:keys [cache timeout-ms] :or {timeout-ms 30000}}]
   (rt/checked (ModelZoo/open (str location) (rt/->path cache) (Duration/ofMillis (long timeout-ms))))))

(defn- criteria [wanted]
  (when-let [unknown (and (map? wanted) (ffirst (dissoc wanted :name :version :task)))]
    (throw (IllegalArgumentException. (str "A model has :name, :version and :task, and no " unknown))))
  (if (string? wanted) {:name wanted} wanted))

(defn list
  "Returns a map for each model that matches a name, or a map of any of :name, :version and :task."
  ([zoo]
   (list zoo nil))
  ([^ModelZoo zoo wanted]
   (let [{:keys [name version task]} (criteria wanted)]
     (mapv (fn [^ModelZoo$Entry each] {:name (.name each) :version (.version each) :task (.task each)})
           (rt/checked (.list zoo name version task))))))

(defn load
  "Loads the highest version of the one model that matches, as in `list`."
  ^ndcore.Model [^ModelZoo zoo wanted]
  (let [{:keys [name version task]} (criteria wanted)]
    (rt/checked (.load zoo name version task))))

(defn publish
  "Adds a model to the zoo in a folder, which is made if need be. A version is never replaced."
  [^Model model folder]
  (rt/checked (.publish model (rt/->path folder))))

(defn predictor
  "Returns a predictor, which any number of threads may share. Both functions work on one sample.
  (before context input) returns an array, or a sequence with one for each of the model's inputs.
  (after context & outputs) returns the prediction. The context has :model, :labels and the function :normalize."
  ^ndcore.Predictor [^Model model before after]
  (let [labels (nd/model-labels model)
        scoped (fn [^TranslatorContext context f arguments]
                 (nd/with-scope [_ (.manager context)]
                   (let [normalize (fn [^NDArray sample] (rt/checked (.normalize context sample)))]
                     (apply f {:model model :labels labels :normalize normalize} arguments))))]
    (.newPredictor model
                   (reify Translator
                     (processInput [_ context input]
                       (let [result (scoped context before [input])]
                         (if (sequential? result) (vec result) [result])))
                     (processOutput [_ context outputs]
                       (scoped context after outputs))))))

(defn predict
  "Returns the prediction for one input."
  [^Predictor predictor input]
  (rt/checked (.predict predictor input)))

(defn batch-predict
  "Returns a vector of predictions. The model runs on up to `batch-size` inputs at once, or 32."
  ([predictor inputs]
   (batch-predict predictor inputs 32))
  ([^Predictor predictor inputs batch-size]
   (vec (rt/checked (.batchPredict predictor ^java.util.List (vec inputs) (int batch-size))))))
