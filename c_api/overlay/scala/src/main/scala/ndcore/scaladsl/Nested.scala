package ndcore.scaladsl

import java.lang.reflect.{Array => Reflected}
import scala.annotation.implicitNotFound

/** Evidence that `A` is a number or a boolean, or sequences and arrays of those to any depth. */
@implicitNotFound("An array is made of numbers or booleans of one type, in Seq or Array, and not of ${A}")
final class Nested[A] private (private val javaClass: Class[_], private[scaladsl] val toJava: A => Any)

object Nested {
  implicit val boolean: Nested[Boolean] = new Nested(classOf[Boolean], identity)
  implicit val byte: Nested[Byte] = new Nested(classOf[Byte], identity)
  implicit val short: Nested[Short] = new Nested(classOf[Short], identity)
  implicit val int: Nested[Int] = new Nested(classOf[Int], identity)
  implicit val long: Nested[Long] = new Nested(classOf[Long], identity)
  implicit val float: Nested[Float] = new Nested(classOf[Float], identity)
  implicit val double: Nested[Double] = new Nested(classOf[Double], identity)

  implicit def range[R <: Range]: Nested[R] = new Nested[R](classOf[Array[Int]], _.toArray)

  implicit def sequence[S[X] <: collection.Seq[X], A](implicit item: Nested[A]): Nested[S[A]] =
    new Nested[S[A]](item.javaClass.arrayType(), copied(_, item))

  implicit def array[A](implicit item: Nested[A]): Nested[Array[A]] =
    new Nested[Array[A]](
      item.javaClass.arrayType(),
      items => if (item.javaClass.isPrimitive) items else copied(collection.mutable.ArraySeq.make(items), item)
    )

  private def copied[A](items: collection.Seq[A], item: Nested[A]): AnyRef = {
    val array = Reflected.newInstance(item.javaClass, items.size)
    for ((value, index) <- items.iterator.zipWithIndex) Reflected.set(array, index, item.toJava(value))
    array
  }
}
