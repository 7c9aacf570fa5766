import ledger.scaladsl._

object Main {
  def main(arguments: Array[String]): Unit = {
    val book = scala.collection.immutable.ListMap((9 to 0 by -1).map(n => s"n$n" -> Seq.fill(n)(2L)): _*)
    val totals: Seq[(String, Long, Option[Double])] = Ledger.totals(book)
    assert(totals.head == (("n9", 18L, Some(2.0))) && totals.last == (("n0", 0L, None)))

    val grid = Float32Tensor2(Array(Array(1f, 2f, 3f), Array(4f, 5f, 6f)))
    val report = Report(book, Set(1999L, 2000L), grid, totals.head)
    assert(Ledger.copy(report) == report)
    assert(Ledger.copy(report).book.keys.toList == book.keys.toList)
    assert(Ledger.sum(grid, Seq(grid)) == 42 && Ledger.sum(grid, Nil, Some(grid)) == 42)
    assert(Ledger.count(Set(7L, 8L), ("x", 3L, None)) == 9)

    try Ledger.fail(3)
    catch { case e: LookupError if e.file == "books.py" && e.line == 12 => println("done") }
  }
}
