package scenarios

import java.util.Locale
import java.util.concurrent.ConcurrentLinkedQueue
import scala.jdk.CollectionConverters._

/** Collects one scenario's values, as the table writes them. */
object Script {
  private val values = new ConcurrentLinkedQueue[String]

  def see(seen: Any*): Unit = seen.foreach(value => values.add(text(value)))

  def report(name: String): Unit = {
    println(values.asScala.mkString(s"$name=", "|", ""))
    values.clear()
  }

  /** Runs steps whose values the table does not show. */
  def discard(values: Any*): Unit = values.foreach(_ => ())

  private def text(value: Any): String = value match {
    case ()                     => "ok"
    case None                   => "none"
    case number: Double         => "%.2f".formatLocal(Locale.ROOT, number)
    case number: Float          => text(number.toDouble)
    case bits: Byte             => text(bits & 0xff)
    case items: Array[_]        => text(items.iterator)
    case items: IterableOnce[_] => items.iterator.map(text).mkString(",")
    case record: Product        => text(record.productIterator)
    case other                  => other.toString
  }
}
