(ns scenarios.constructs
  "The constructs' scenarios. The raw layer is Java's."
  (:require [constructs.core :as safe]
            [scenarios.script :refer [report see]])
  (:import (constructs.raw Allocator C Memory case_bits case_chooser case_either case_left case_line case_pair
                           case_right case_span case_tail case_tight case_unary case_views)))

(defn- layouts [^Allocator memory]
  (let [bits (C/case_make_bits (case_bits/allocate memory))
        span (C/case_make_span (case_span/allocate memory))]
    (see case_bits/SIZE [(.low bits) (.wide bits) (Byte/toUnsignedInt (.after bits)) (.flag bits)])
    (see case_span/SIZE [(.head span) (.body span)])
    (report :bit-fields))
  (see case_tight/SIZE case_pair/ALIGN [case_line/SIZE case_line/ALIGN])
  (see [case_tail/SIZE case_views/SIZE case_left/SIZE case_right/SIZE])
  (report :layouts)
  (let [tail (doto (case_tail/allocate memory 2) (.items 0 1.5) (.items 1 2.5))
        views (doto (case_views/allocate memory) (.r 1) (.g 2))
        left (doto (.inner (case_left/allocate memory)) (.x -2))
        right (doto (.inner (case_right/allocate memory)) (.x 0.5))]
    (see (.items tail 1) (.both views) (.x left) (.x right))
    (report :members))
  (let [tight (doto (case_tight/allocate memory) (-> .pair (.a 7)))
        line (doto (case_line/allocate memory) (.value 9))]
    (see (Memory/getByte (inc (.address tight))) (Memory/getByte (inc (.address line))))
    (report :packing)))

(defn- calls [^Allocator memory]
  (see (C/case_half 3.0))
  (report :long-double)
  (let [either (doto (case_either/allocate memory) (.whole 41))
        row (.allocate memory 12)
        chosen (case_chooser/call (C/case_get_chooser) true (.string memory ""))]
    (Memory/write row (int-array [1 2 3]) (int 0) (int 3))
    (see (.whole (C/case_next (case_either/allocate memory) either)) (C/case_sum_row row))
    (see (case_unary/call chosen 5) (C/case_sum_doubles 2 (object-array [(float 1.5) 2.25])))
    (report :calls))
  (see (C/case_pasted) (C/case_renamed) (C/case_keywords 1 2 3 4 5 6) (C/getValue) (C/get_value))
  (see (C/case_inline 2) (C/case_table 2))
  (report :names)
  (see ((juxt :a :b) (safe/scale {:a 2 :b 1.5} 2)) (safe/not true) (safe/high-byte))
  (report :safe-values)
  (try
    (see (C/case_not_exported))
    (catch UnsatisfiedLinkError missing (see (.contains (.getMessage missing) "case_not_exported"))))
  (report :not-exported))

(defn -main []
  (see C/CASE_CAST (Long/toUnsignedString C/CASE_ALL_BITS) (Integer/toUnsignedLong C/CASE_TOP))
  (see C/CASE_RATIO C/CASE_TEXT)
  (report :constants)
  (see C/CASE_BELOW C/CASE_ABOVE C/CASE_TWICE C/CASE_READ C/CASE_ALSO_READ)
  (report :enumerators)
  (with-open [memory (Allocator.)]
    (layouts memory)
    (calls memory)))
