(ns predict
  "Loads the model by name, and reads the held-out digits. Usage: -m predict DATA ZOO"
  (:require [clojure.java.io :as io]
            [ndcore.core :as nd]
            [ndcore.zoo :as zoo])
  (:import (java.util Locale)))

(defn- before [{:keys [normalize]} pixels]
  (normalize (nd/array pixels :float32)))

(defn- after [{:keys [labels]} scores]
  [(labels (nd/->vec (nd/argmax scores))) (nd/->vec (nd/max scores))])

(defn -main [data location]
  (nd/with-manager [_]
    (with-open [models (zoo/open location)]
      (let [predictor (zoo/predictor (zoo/load models "digits") before after)
            images (nd/->vec (nd/load (io/file data "test-images.npy")))]
        (doseq [guess (zoo/batch-predict predictor images 64)]
          (println (String/format Locale/ROOT "%s %.6f" (object-array guess))))))))
