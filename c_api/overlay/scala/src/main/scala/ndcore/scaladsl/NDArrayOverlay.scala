package ndcore.scaladsl

import java.nio.ByteBuffer

/** How an array is indexed, and how its elements reach Scala and other libraries, in row-major order. */
trait NDArrayOverlay { this: NDArray =>
  /** Indexes as NumPy does: `a(":, 1::2")`. Each `{}` stands for the next of `arrays`. */
  def apply(index: String, arrays: NDArray*): NDArray = get(index, arrays: _*)

  /** The view at these indexes of the first axes. */
  def apply(first: Long, more: Long*): NDArray = get((first +: more).mkString(","))

  /** The elements that an array of booleans or integers selects. */
  def apply(index: NDArray): NDArray = get("{}", index)

  /** Changes the elements that an index selects: `a(":, 0") = 1`. */
  def update(index: String, value: Argument.NDArrayOrNumber): Unit = set(index, value)

  /** Changes the elements at one index of the first axis. */
  def update(index: Long, value: Argument.NDArrayOrNumber): Unit = set(index.toString, value)

  /** Changes the elements that an array of booleans or integers selects. */
  def update(index: NDArray, value: Argument.NDArrayOrNumber): Unit = set("{}", value, index)

  /** A copy of the elements, converted to bool. */
  def toBooleanArray: Array[Boolean] = asJava.toBooleanArray()

  /** A copy of the elements, converted to int16. */
  def toShortArray: Array[Short] = asJava.toShortArray()

  /** A copy of the elements, converted to int32. */
  def toIntArray: Array[Int] = asJava.toIntArray()

  /** A copy of the elements, converted to int64. */
  def toLongArray: Array[Long] = asJava.toLongArray()

  /** A copy of the elements, converted to float32. */
  def toFloatArray: Array[Float] = asJava.toFloatArray()

  /** A copy of the elements, converted to float64. */
  def toDoubleArray: Array[Double] = asJava.toDoubleArray()

  /** A copy of the elements' bytes, in native order. */
  def toByteArray: Array[Byte] = asJava.toByteArray()

  /** The elements' own memory, or for an array that is not contiguous a read-only copy. */
  def toByteBuffer: ByteBuffer = asJava.toByteBuffer()

  /** Lends the elements as a DLPack tensor, whose consumer must call its deleter, and gives its address.
    *
    * @param maxMajorVersion 0 for a `DLManagedTensor`, and else a `DLManagedTensorVersioned`
    * @param copy always, never, or with `None` only where it must
    */
  def toDlpack(maxMajorVersion: Int = 1, copy: Option[Boolean] = Some(false)): Long =
    asJava.toDlpack(maxMajorVersion, copy.map(Boolean.box).orNull)
}
