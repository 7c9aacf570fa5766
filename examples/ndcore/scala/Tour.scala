import java.util.Locale
import scala.util.Using

import ndcore.scaladsl._

/** A short tour of ndcore. It prints the same numbers in each language. */
object Tour {
  def main(args: Array[String]): Unit = Using.resource(NDManager()) { implicit manager =>
    val a = NDArray(Seq(Seq(4.0, 1.0, 2.0), Seq(1.0, 3.0, 0.0), Seq(2.0, 0.0, 5.0)))
    val b = 2 * a + NDArray(Seq(10.0, 20.0, 30.0))
    show("broadcast", b)
    show("indexed", b("1:, ::2"))
    show("sums", b.sum(axis = 0))

    Random.seed(7)
    val noise = Random.normal(3)
    show("noise", noise)
    show("solved", Linalg.solve(a, noise))
    show("spectrum", Fft.fft(b(0)).abs())
  }

  private def show(label: String, array: NDArray): Unit =
    println(label + array.toDoubleArray.map(" %.6f".formatLocal(Locale.ROOT, _)).mkString)
}
