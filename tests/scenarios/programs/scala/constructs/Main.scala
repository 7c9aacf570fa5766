package scenarios

import scala.util.Using

import constructs.raw._
import constructs.scaladsl.{Constructs, Pair}
import scenarios.Script._

/** The constructs' scenarios. The raw layer is Java's. */
object Main {
  def main(arguments: Array[String]): Unit = Using.resource(new Allocator) { memory =>
    see(C.CASE_CAST, java.lang.Long.toUnsignedString(C.CASE_ALL_BITS), Integer.toUnsignedLong(C.CASE_TOP))
    see(C.CASE_RATIO, C.CASE_TEXT)
    report("constants")
    see(C.CASE_BELOW, C.CASE_ABOVE, C.CASE_TWICE, C.CASE_READ, C.CASE_ALSO_READ)
    report("enumerators")
    layouts(memory)
    calls(memory)
  }

  private def layouts(memory: Allocator): Unit = {
    val bits = C.case_make_bits(case_bits.allocate(memory))
    val span = C.case_make_span(case_span.allocate(memory))
    see(case_bits.SIZE, (bits.low, bits.wide, bits.after, bits.flag), case_span.SIZE, (span.head, span.body))
    report("bit_fields")

    see(case_tight.SIZE, case_pair.ALIGN, (case_line.SIZE, case_line.ALIGN))
    see((case_tail.SIZE, case_views.SIZE, case_left.SIZE, case_right.SIZE))
    report("layouts")

    val tail = case_tail.allocate(memory, 2)
    val views = case_views.allocate(memory)
    val (left, right) = (case_left.allocate(memory), case_right.allocate(memory))
    discard(tail.items(0, 1.5), tail.items(1, 2.5), views.r(1), views.g(2), left.inner.x(-2), right.inner.x(0.5))
    see(tail.items(1), views.both, left.inner.x, right.inner.x)
    report("members")

    val (tight, line) = (case_tight.allocate(memory), case_line.allocate(memory))
    discard(tight.pair.a(7), line.value(9))
    see(Memory.getByte(tight.address + 1), Memory.getByte(line.address + 1))
    report("packing")
  }

  private def calls(memory: Allocator): Unit = {
    see(C.case_half(3))
    report("long_double")

    val (either, row) = (case_either.allocate(memory), memory.allocate(12))
    discard(either.whole(41), Memory.write(row, Array(1, 2, 3), 0, 3))
    see(C.case_next(case_either.allocate(memory), either).whole, C.case_sum_row(row))
    val chosen = case_chooser.call(C.case_get_chooser(), true, memory.string(""))
    see(case_unary.call(chosen, 5), C.case_sum_doubles(2, Float.box(1.5f), Double.box(2.25)))
    report("calls")

    see(C.case_pasted(), C.case_renamed(), C.case_keywords(1, 2, 3, 4, 5, 6), C.getValue(), C.get_value())
    see(C.case_inline(2), C.case_table(2))
    report("names")

    see(Constructs.scale(Pair(2, 1.5), 2), Constructs.not(true), Constructs.highByte())
    report("safe_values")

    try see(C.case_not_exported())
    catch { case missing: UnsatisfiedLinkError => see(missing.getMessage.contains("case_not_exported")) }
    report("not_exported")
  }
}
