(ns notebook
  "Keeps a few notes in the SQLite file that its argument names."
  (:require [clojure.string :as string]
            [sqlite.core :as sql])
  (:import (clojure.lang ExceptionInfo)
           (java.util HexFormat Locale)))

(defn- add [insert title data]
  (doto insert
    (sql/reset)
    (sql/bind-text 1 title)
    (sql/bind-blob 2 data)
    (sql/step)))

;; SQLite's own upper() knows only ASCII.
(defn- shout [context [value]]
  (sql/result-text context (.toUpperCase (str (sql/value-text value)) Locale/ROOT)))

(defn -main [file]
  ;; Closing the manager closes each statement, and then the database.
  (sql/with-manager [_]
    (let [db (doto (sql/open file)
               (sql/exec "DROP TABLE IF EXISTS notes")
               (sql/exec "CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT UNIQUE, data BLOB)")
               (sql/database-create-function "shout" 1 #{:deterministic} shout))
          insert (sql/database-prepare db "INSERT INTO notes (title, data) VALUES (?, ?)")
          rows (sql/database-prepare db "SELECT id, title, shout(title), data FROM notes")]
      (sql/exec db "BEGIN")
      (doseq [[title data] [["crème brûlée" [0 1 255]] ["Łódź" []] ["smörgåsbord" [42]]]]
        (add insert title data))
      (sql/exec db "COMMIT")

      (while (sql/step rows)
        (println (string/join " | " [(sql/column-int64 rows 0)
                                     (sql/column-text rows 1)
                                     (sql/column-text rows 2)
                                     (.formatHex (HexFormat/of) (sql/column-blob rows 3))])))

      (try
        (add insert "Łódź" [])
        (catch ExceptionInfo e
          (let [{:keys [kind code]} (ex-data e)]
            (when-not (= kind :constraint) (throw e))
            (println (str "refused with code " code ": " (ex-message e)))))))))
