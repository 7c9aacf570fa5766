import scala.util.Using

import org.`type`.edges.scaladsl._

/** Throws unless the awkward library gives what its C source says. */
object Awkward {
  private def same[A](found: A, expected: A): Unit = assert(found == expected, s"$found is not $expected")

  def main(args: Array[String]): Unit = {
    Using.resource(Manager()) { implicit manager =>
      names()
      values()
      escapes()
    }
    same(Edges.live(), 0L)
    println("done")
  }

  private def names()(implicit manager: Manager): Unit = {
    same(Edges.int_(`given` = 5, `val` = 2), 3)
    same(Edges.let(1, 2, jvm_ = 3, asJava_ = 4), 10)
    same(Edges.turn(EdgesOption(copy_ = 1, `type` = 2, productArity_ = 3)), EdgesOption(2, 3, 1))
    val array = EdgesArray.create(1)
    same((array.eq_(4), array * 3, array * 3.0), (4, 6, 1.5))
    same(Edges.nextBig(Big.M1498), Big.M1499)
    same(Edges.f1299(1), 1300)
  }

  private def values()(implicit manager: Manager): Unit = {
    same(Edges.weighted(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1), 1 + 22 + 2300)
    same(Edges.sameBits(EdgesBits(9)) &~ EdgesBits.A, EdgesBits(8))
    same((Edges.size(), Edges.size(Some(Array[Byte](1))), Edges.size(java.nio.ByteBuffer.allocate(2))), (-1, 1, 2))
    same((Edges.maybe(false), Edges.maybe(true).isDefined), (None, true))
    same(Edges.countAbsent(Seq(None, Some("a"), None)), 2)
    same(Edges.weigh(Tree(Seq(Leaf(1, Some(2)), Leaf(4, None)))), 7)
    same(Edges.sampleTree(), Edges.sampleTree())
    same(Edges.configure(Outer(level = 1, inner = Inner(depth = 2, name = Some("abc")))), 6)
    same(Edges.through(pair => pair.copy(class_ = 10)), 12)
    same(Edges.adopt(() => EdgesObject.create(9)), 9)
  }

  private final case class Nest(inside: Either[String, Vector[EdgesObject]], endless: LazyList[Int])

  private def escapes()(implicit manager: Manager): Unit = {
    val before = Edges.live()
    val (nest, listed) = Manager.scope { implicit manager =>
      val made = Vector.tabulate(3)(EdgesObject.create(_))
      (Nest(Right(made.take(1)), LazyList.from(1)), java.util.List.of(made(1)))
    }
    same(Edges.live() - before, 2L)
    same(nest.inside.map(_.head.getManager), Right(Some(manager)))
    same(listed.get(0).isClosed, false)
  }
}
