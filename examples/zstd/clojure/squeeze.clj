(ns squeeze
  "Compresses and decompresses files: squeeze (pack|unpack|stream-pack|stream-unpack) FROM TO."
  (:require [clojure.java.io :as io]
            [zstd.core :as zstd])
  (:import (java.io EOFException FileInputStream FileOutputStream)
           (java.nio ByteBuffer)
           (java.nio.channels FileChannel)
           (java.nio.file Files)
           (java.util Arrays)))

(defn- pack [data]
  (let [packed (byte-array (zstd/compress-bound (count data)))]
    (Arrays/copyOf packed (int (zstd/compress packed data)))))

(defn- unpack
  "Needs a frame that states its size, as one that was packed in one shot does."
  [packed]
  (doto (byte-array (zstd/get-frame-content-size packed))
    (zstd/decompress packed)))

(defn- drain
  "Calls `step` with the buffers, writes its output, and returns its result."
  [{:keys [input ^ByteBuffer output ^FileChannel sink]} step]
  (let [result (step output input)]
    (.flip output)
    (while (.hasRemaining output) (.write sink output))
    (.clear output)
    result))

(defn- feed
  "Repeats `step` until it has read the whole file, and returns its last result."
  [{:keys [^ByteBuffer input ^FileChannel source] :as pipe} step]
  (.limit input 0)
  (loop [result nil]
    (cond
      (.hasRemaining input) (recur (drain pipe step))
      (neg? (.read source (.clear input))) (do (.limit input 0) result)
      :else (do (.flip input) (recur result)))))

(defn- pack-stream [pipe]
  (let [context (doto (zstd/create-c-ctx) (zstd/c-ctx-set-parameter :checksum-flag 1))]
    (feed pipe #(zstd/compress-stream2 context %1 %2 :continue))
    (while (pos? (drain pipe #(zstd/compress-stream2 context %1 %2 :end))))))

(defn- unpack-stream [pipe]
  (when (some-> (feed pipe (partial zstd/decompress-stream (zstd/create-d-ctx))) pos?)
    (throw (EOFException. "the file ends in the middle of a frame"))))

(defn- stream [job ^String from ^String to]
  ;; Direct buffers pass to C without a copy, and each call advances their positions.
  (zstd/with-manager [manager]
    (job {:source (zstd/attach manager (.getChannel (FileInputStream. from)))
          :sink (zstd/attach manager (.getChannel (FileOutputStream. to)))
          :input (ByteBuffer/allocateDirect 65536)
          :output (ByteBuffer/allocateDirect 65536)})))

(defn- whole [job from to]
  (io/copy (job (Files/readAllBytes (.toPath (io/file from)))) (io/file to)))

(defn -main [command from to]
  (case command
    "pack" (whole pack from to)
    "unpack" (whole unpack from to)
    "stream-pack" (stream pack-stream from to)
    "stream-unpack" (stream unpack-stream from to)))
