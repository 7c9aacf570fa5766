(ns embed
  "Prints the embedding of each line of a file. Usage: -m embed FILE"
  (:require [clojure.java.io :as io]
            [clojure.string :as string]
            [embeddings.core :as embeddings]))

(defn -main [file]
  (with-open [reader (io/reader file)
              pipeline (embeddings/pipeline 2)]
    (let [vectors (embeddings/pipeline-embed pipeline (vec (line-seq reader)))]
      (doseq [row (partition (.size vectors 1) (.toArray vectors))]
        (println (str "[" (string/join ", " row) "]"))))))
