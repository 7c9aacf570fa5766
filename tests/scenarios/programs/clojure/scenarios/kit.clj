(ns scenarios.kit
  "The kit's scenarios, in the table's order."
  (:require [clojure.string :as string]
            [kit.core :as k :refer [box-new box-value live]]
            [scenarios.script :refer [report see]])
  (:import (clojure.lang ExceptionInfo)
           (java.lang.ref WeakReference)
           (java.nio ByteBuffer IntBuffer)))

(defn- run [scenario steps]
  (k/with-manager [_] (steps))
  (report scenario)
  (see (live))
  (report (str (name scenario) ".live")))

(defmacro ^:private scenario [label & steps] `(run ~label (fn [] ~@steps)))
(defmacro ^:private shows [label & values] `(scenario ~label (see ~@values)))
(defmacro ^:private data [step] `(try ~step (catch ExceptionInfo e# (ex-data e#))))

(defmacro ^:private tried
  "A step that gives nothing, or that fails."
  [step]
  `(try
     (if-some [value# ~step] value# "ok")
     (catch ExceptionInfo e# (if (::boom (ex-data e#)) "thrown" (str "error:" (:code (ex-data e#)) ":" (ex-message e#))))
     (catch IllegalArgumentException _# "refused")
     (catch IllegalStateException _# "refused")))

(defn- boom [_] (throw (ex-info "boom" {::boom true})))
(defn- store [& values] (reduce #(doto %1 (k/store-put %2)) (k/store-open "s") values))
(defn- bits [flags] (reduce + (map k/mode-values flags)))
(def ^:private xy (juxt :x :y))

(defn- collect-until [done?]
  (boolean (some (fn [_] (System/gc) (or (done?) (Thread/sleep 50))) (range 600))))

(defn- values []
  (shows :init (k/starts) (k/add 2 3) (apply k/add [-7 3]) (k/starts))
  (shows :scalars (k/mix -1 -300 5000000000 0.5 0.25 true))
  (shows :unsigned (k/flip8 5) (k/flip16 5) (k/flip32 5) (Long/toUnsignedString (k/flip64 5))
         (k/flip8 250) (k/flip32 4294967290))
  (shows :truth (k/exactly-one true false) (k/exactly-one true true))
  (shows :defaults (k/scale 4 3 true) (k/scale 4) (k/greet) (k/color-name))
  (shows :outputs ((juxt :quotient :remainder) (k/divide 17 5)) (k/split -2.75) (k/bump 40 2) (k/scale 4 3 true))
  (shows :conditions (tried (k/divide 1 0)) (k/prime 4) (tried (k/prime 5)) (tried (k/prime -1)))
  (shows :declared (k/config-swap 8) (k/config-swap 0) (k/config-round -1.5) (k/clamp 12 0 9))
  (shows :table (k/table-triple 14) (k/table-measure "four"))
  (scenario :layers
    (let [b (box-new 6)]
      (see (k/risky-looking) (kit.raw.C/kit_box_value (k/as-raw b)))
      (let [address (k/into-raw b)]
        (see (live) (box-value (k/box-from-raw address))))))
  (scenario :enums
    (let [unknown (k/next-color :blue)]
      (see (k/color-values (k/next-color :red)) unknown (k/next-color unknown) (k/color-name :green)
           (tried (k/color-name unknown)) (k/unit-symbol :in-inches))))
  (scenario :flags
    (let [mode (k/toggle-write #{:read :run})]
      (see (bits mode) (contains? mode :write) (bits (k/toggle-write mode)))))
  (shows :text (k/length "grüß 𝄞") (k/length "") (k/length (string/join (repeat 100000 "é")))
         (tried (k/length "a\u0000b")) (k/count-zeros "a\u0000b\u0000"))
  (shows :text-results (k/spell 1) (k/spell 2) (k/greet "hé" "Zoë") (k/greet "hi" nil) (k/shout "añb")
         (k/decimal 12) (k/decimal 34))
  (shows :utf16 (k/count-units "é𝄞") (k/wide-text))
  (shows :text-lists (k/join ["a" "é" ""]) (k/join []) (k/poles))
  (shows :size-query (k/stars 3) (k/stars 0) (count (k/stars 5000)) (k/primes))
  (shows :arrays (k/sum [1 -2 2147483647 4]) (k/sum (IntBuffer/allocate 0)) (k/sum-floats [0.5 1.25])
         (k/sum-to-zero (int-array [4 5])) (k/sum-bytes [1 255]))
  (shows :lengths (k/sum-three [1 2 3]) (k/dot [1 2] [3 4]) (tried (k/dot [1 2] [3])) (k/trace [1 2 3 4] 2)
         (tried (k/trace [1 2 3] 2)))
  (shows :buffers (doto (byte-array 3) (k/fill 254)) (k/squares 2) (k/squares 9) (k/countdown 3) (k/countdown 0)))

(defn- errors []
  (shows :status (tried (k/status-fail 0)) (tried (k/status-fail 1)) (tried (k/status-fail 77))
         (k/status-keep 0) (k/status-echo 2) (k/status-plain 2))
  (scenario :error-kinds
    (doseq [[code kind] [[2 :busy] [3 :missing] [1 :busy]]]
      (see (= kind (:kind (data (k/status-fail code)))))))
  (shows :last-error (k/parse "42") (tried (k/parse "é")) (box-value (k/box-parse "7"))
         (tried (k/box-parse "x")) (k/root 17) (tried (k/root -1)))
  (shows :error-outputs (k/halve 8) (tried (k/halve 7)) (tried (k/check-even 2)) (tried (k/check-even 3))
         (tried (k/attempt 0)) (tried (k/attempt 9)))
  (shows :errno (k/file-size "/dev/null") (:code (data (k/file-size (java.io.File. "/no/such/é")))))
  (shows :handle-message (tried (k/store-open "")) (live) (tried (k/store-put (store 1 2 3 4) 5)))
  (scenario :answers
    (let [s (store 7 -1) c (k/cursor-open s)]
      (see (k/store-get s 0) (k/store-get s 2) (k/cursor-step c) (tried (k/cursor-step c)) (k/cursor-step c))))
  (scenario :iterator
    (doseq [s [(store 3 1 2) (store) (store 3 -1)]]
      (see (tried (vec (k/cursor-next (k/cursor-open s))))))))

(defn- structs []
  (shows :plain-struct (xy (k/point-scale {:x 2 :y 1.25} 3)))
  (let [pie {:title "pie" :note "hot" :amounts [1 2] :origin {:x 5 :y 0} :code "XYZ"}]
    (shows :record-in (k/recipe-describe pie)
           (k/recipe-describe {:title "" :amounts [] :origin {:x 0 :y 0} :code ""})
           (tried (k/recipe-describe (assoc pie :code "TOOLONG")))))
  (scenario :record-out
    (let [{:keys [title note amounts origin code]} (k/recipe-load)]
      (see (live) title note amounts (xy origin) code)))
  (shows :options (k/options-describe (k/options-defaults)) (k/options-describe {:height 5 :title "é"})
         (k/options-describe {:adjust inc}))
  (shows :slices (k/slice-sum [1 255]) (k/slice-sum []) (k/slice-sample))
  (let [source (ByteBuffer/wrap (byte-array [1 2 3 4 5]))
        heap (ByteBuffer/allocate 3)
        direct (ByteBuffer/allocateDirect 3)]
    (shows :cursors (k/pump heap source) (.array heap) (.position source) (k/pump direct source)
           (.position direct) (.position source)))
  (scenario :union
    (dotimes [n 3] (see (k/token-describe (k/token-sample n))))
    (see (contains? (data (k/token-sample 9)) :code) (k/token-describe {:content [:word "é"]}))))

(defn- handles []
  (scenario :handles
    (let [b (box-new 5)]
      (see (box-value (k/box-copy b)) (box-value (k/box-same b)) (k/box-value-or b 1) (k/box-value-or nil 1)
           (k/box-equal b b) (box-value (k/box-zero)))))
  (scenario :operators
    (let [a (box-new 5) b (box-new 2)]
      (see (box-value (k/box-add a b)) (box-value (k/box-negate a)) (k/box-bit a 2) (tried (k/box-bit a 32)))))
  (shows :handle-lists (k/total (map box-new [1 2])) (k/total []) (map box-value (k/box-neighbours (box-new 5))))
  (scenario :consumed
    (let [a (box-new 1)]
      (see (tried (k/box-absorb a (box-new 2))) (box-value a) (tried (k/box-absorb a (box-new -1))) (live))))
  (scenario :consumed-on-success
    (let [a (box-new 1) n (box-new -1)]
      (see (tried (k/box-try-absorb a (box-new 2))) (tried (k/box-try-absorb a n)) (box-value n) (live))))
  (scenario :use-after-consume
    (let [a (box-new 1) b (box-new 2)]
      (k/box-absorb a b)
      (see (tried (box-value b)) (tried (k/box-absorb a a)))))
  (scenario :references
    (let [s (store) a (k/store-atom s)]
      (see (k/atom-references a))
      (k/close s)
      (see (k/atom-references a) (k/atomic-add a 3))))
  (scenario :retained
    (let [b (box-new 4)
          s (doto (store) (k/store-watch b) (k/store-adopt (box-new 6)) (k/store-label "é"))
          w (k/window-new [1 2 3])]
      (k/length "other text")
      (k/sum [7 8 9])
      (see (k/store-describe s) (k/window-sum w))))
  (scenario :borrowed
    (let [s (doto (store) (k/store-put-box (box-new 12)))
          c (doto (k/cursor-open s) k/cursor-step)]
      (see (k/cursor-row c) (box-value (k/cursor-box c)))
      (k/cursor-step c)
      (see (k/cursor-box c))
      (let [t (k/cursor-store c)]
        (k/close c)
        (see (k/store-name t) (box-value (k/store-lid s))))))
  (scenario :fields (apply see ((juxt k/person-name k/person-age (comp xy k/person-home)) (k/person-new "Zoë" 30))))
  (scenario :allocated (let [t (k/tally-init 10)] (see (k/tally-add t 1) (k/tally-add (first [t]) 2)))))

(defn- callbacks []
  (shows :callbacks (k/fold 3 #(* % %)) (k/twice #(* % 3) 2) (k/compose inc #(* % 10) 4)
         (k/ask (constantly {:result 4 :units 2})) (k/on-thread inc 8))
  (shows :reentry (k/fold 2 (fn [x] (k/fold 3 #(* x % (k/length "ab"))))) (k/twice #(k/twice inc %) 0))
  (scenario :lent (k/store-visit (store 4 5) (fn [name values box] (see name values (box-value box) true))))
  (scenario :once
    (see (tried (k/defer inc)) (tried (k/defer (constantly 0))))
    (System/gc)
    (see (k/run-deferred 4) (k/run-deferred 4)))
  (scenario :forever
    (doseq [[logger line] [[see "é"] [#(see (str 2 %)) "b"] [nil "c"]]]
      (k/set-logger logger)
      (System/gc)
      (k/log line)))
  (scenario :held
    (let [t (k/task-new #(* % 2)) s (doto (store) (k/store-listen #(do (see %) 0)))]
      (System/gc)
      (doto s (k/store-put 7) (k/store-listen nil) (k/store-put 8))
      (see (k/task-run t 21))))
  (scenario :destroyed
    (let [s (doto (store) (k/store-hook 0 inc) (k/store-hook-or-drop 1 #(* % 2)))]
      (System/gc)
      (see (k/store-fire s 3))
      (k/store-hook s 0 identity)
      (see (k/store-fire s 3) (tried (k/store-hook s 2 identity)) (tried (k/store-hook-or-drop s 2 identity))))))

(defn- ownership []
  (scenario :close-order
    (k/with-manager [m]
      (box-new 1)
      (k/attach (k/new-sub-manager m) (box-new 2))
      (box-new 3)
      (k/record))
    (see (k/recorded)))
  (scenario :dependents-first
    (k/with-manager [m]
      (let [s (store) c (k/attach (k/new-sub-manager m) (k/cursor-open s)) b (doto (box-new 2) k/box-shadow)]
        (k/record)
        (run! k/close [s b s])
        (see (k/recorded) (tried (k/cursor-step c))))))
  (scenario :retainer-first
    (let [s (store) b (box-new 4)]
      (k/store-watch s b)
      (k/record)
      (k/close b)
      (see (k/recorded))))
  (shows :failing-destructor
         (tried (k/with-manager [_] (box-new 1) (k/fuse-new 2) (box-new 3) (k/record)))
         (k/recorded))
  (scenario :results
    (let [a (box-new 1)]
      (k/with-scope [_] (k/box-add a a) (see (live)))
      (see (live))
      (k/with-manager [_ (k/get-manager a)] (k/box-add a (box-new 2)))
      (see (live))))
  (scenario :escape
    (let [kept (atom nil)
          _ (k/with-scope [s] (box-new 1) (reset! kept (k/ret s (box-new 2))) nil)
          {:keys [boxes]} (k/with-scope [_] (box-new 5) {:boxes (map box-new [3 4])})]
      (see (box-value @kept) (k/total boxes) (live))))
  (scenario :escape-dependent (k/with-scope [s] (see (tried (k/ret s (k/cursor-open (store))))))))

(defn- safety []
  (scenario :use-after-close
    (let [b (box-new 1) s (store) lid (k/store-lid s)]
      (run! k/close [b b s])
      (see (tried (box-value b)) (tried (k/total [b])) (tried (box-value lid)))))
  (scenario :stale-borrow
    (let [c (doto (k/cursor-open (store 1 2)) k/cursor-step) b (k/cursor-box c)]
      (k/cursor-step c)
      (see (tried (box-value b)))))
  (scenario :stale-loan
    (let [kept (atom nil)]
      (k/store-visit (store) #(reset! kept %3))
      (see (tried (box-value @kept)))))
  (scenario :exclusive
    (let [s (store 1)]
      (k/store-visit s (fn [& _] (see (k/store-get s 0) (tried (k/store-clear s)))))
      (see (tried (k/store-clear s)))))
  (scenario :close-in-callback
    (let [s (store)]
      (k/store-visit s (fn [& _] (k/close s) (see (live))))
      (see (live))))
  (scenario :close-in-flight
    (let [s (store 1) waiter (future (k/store-wait s))]
      (k/await-waiter)
      (k/close s)
      (see (live))
      (k/wake)
      (see @waiter (live))))
  (scenario :one-thread-at-a-time
    (let [s (store 1) c (k/cursor-open s) waiter (future (k/store-wait s))]
      (k/await-waiter)
      (see (tried (k/store-put s 2)) (tried (k/cursor-step c)) (tried (k/store-interrupt s)) @waiter)))
  (scenario :confined
    (let [p (k/pen-new)]
      (see (k/pen-stroke p) @(future (tried (k/pen-stroke p))) (k/pen-stroke p))))
  (scenario :across-threads
    (let [b (box-new 3) a (k/atom-new)]
      (run! deref (doall (repeatedly 4 #(future (dotimes [_ 1000] (k/atomic-add a 1))))))
      (see @(future (box-value b)) (k/atomic-add a 0)))))

(defn- released? [use]
  (let [^WeakReference reference ((fn [] (let [f (partial + 0)] (use f) (WeakReference. f))))]
    (collect-until #(nil? (.get reference)))))

(defn- releases []
  (scenario :backstop
    (run! #(k/detach (k/get-manager %) %) [(box-new 1) (k/task-new identity)])
    (collect-until #(zero? (live)))
    (see (live)))
  (shows :throwing (tried (k/fold 3 boom)) (k/last-mapped) (tried (k/twice boom 1)) (tried (k/evaluate boom))
         (string/includes? (k/last-error) "boom") (k/evaluate #(k/call-answer % 6)))
  (scenario :released
    (let [s (store)]
      (doseq [use [#(k/fold 1 %)
                   #(do (k/defer %) (k/run-deferred 0))
                   #(tried (k/store-hook s 2 %))
                   #(tried (k/store-hook-or-drop s 2 %))
                   #(doto s (k/store-hook 0 %) (k/store-hook 0 identity))
                   #(doto s (k/store-listen %) (k/store-listen nil))
                   #(k/close (k/task-new %))]]
        (see (released? use))))))

(defn -main []
  (try
    (run! #(%) [values errors structs handles callbacks ownership safety releases])
    (finally (shutdown-agents))))
