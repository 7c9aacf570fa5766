package bench

import tally.scaladsl.{Counter, Manager, Tally}

final class ScalaLoops(value: Long) extends Loops {
  private implicit val manager: Manager = Manager()
  private val counter = Counter.create(value)

  private inline def sumOf(calls: Int)(inline call: Long): Long = {
    var sum = 0L
    var i = 0
    while (i < calls) {
      sum += call
      i += 1
    }
    sum
  }

  def handle(calls: Int): Long = sumOf(calls)(counter.value())

  def outScalar(calls: Int): Long = sumOf(calls)(counter.read())

  def string(calls: Int, text: String): Long = sumOf(calls)(Tally.initial(text).toLong)
}
