(in-ns 'ndcore.core)

(clojure.core/require '[ndcore.elements :as elements])

(defn array
  "Returns an array with a copy of a number, nested sequences or Java arrays. Unless `dtype` says
  otherwise, Clojure's values give :bool, :int64 or :float64, and Java's arrays their own type."
  (^ndcore.NDArray [data]
   (elements/from-data data))
  (^ndcore.NDArray [data dtype]
   (clojure.core/with-open [natural (elements/from-data data)]
     (astype natural dtype))))

(defn ->vec
  "Returns the elements as nested vectors, or for a 0-d array the one element. A complex one is [re im]."
  [x]
  (elements/to-data x))

(defn stop-gradient
  "Returns a view through which no gradient flows."
  ^ndcore.NDArray [x]
  (detach* x))

(defn from-buffer
  "Returns an array with a copy of what remains of a buffer, whose bits are of `dtype`."
  (^ndcore.NDArray [buffer dtype]
   (from-buffer buffer dtype nil))
  (^ndcore.NDArray [^java.nio.Buffer buffer dtype shape]
   (elements/making #(.create ^ndcore.NDManager % buffer (->data-type dtype) (elements/shape shape)))))

(defn wrap
  "Returns an array that shares a direct buffer in native order, and keeps it reachable."
  (^ndcore.NDArray [buffer dtype]
   (wrap buffer dtype nil))
  (^ndcore.NDArray [^java.nio.Buffer buffer dtype shape]
   (elements/making #(.wrap ^ndcore.NDManager % buffer (->data-type dtype) (elements/shape shape)))))

(defn ->buffer
  "Returns the elements' own memory, or for an array that is not contiguous a read-only copy."
  ^java.nio.ByteBuffer [^ndcore.NDArray x]
  (rt/checked (.toByteBuffer x)))

(defn to-dlpack
  "Lends the elements as a DLPack tensor, whose consumer must call its deleter, and returns its address.
  Version 0 gives a DLManagedTensor. `copy` is true for always, false for never, nil for where it must."
  ([x]
   (to-dlpack x 1 false))
  ([^ndcore.NDArray x max-major-version ^Boolean copy]
   (rt/checked (.toDlpack x (clojure.core/int max-major-version) copy))))

(defn from-dlpack
  "Takes over the DLPack tensor at an address. One that is refused is still the caller's."
  (^ndcore.NDArray [address]
   (from-dlpack address 1 nil))
  (^ndcore.NDArray [address major-version ^Boolean copy]
   (elements/making
    #(.fromDlpack ^ndcore.NDManager % (clojure.core/long address) (clojure.core/int major-version) copy))))
