package ndcore.scaladsl

import java.nio.Buffer

/** How arrays are made from Scala's values and from memory. The implicit manager owns them. */
trait NDArrayCompanionOverlay {
  /** Copies a number, or nested `Seq` and `Array` of them. The element type is theirs. */
  def apply[A](values: A)(implicit nested: Nested[A], manager: NDManager): NDArray = {
    val owner = manager.asJava
    new NDArray((nested.toJava(values): @unchecked) match {
      case value: Boolean => owner.create(value)
      case value: Byte => owner.create(value)
      case value: Short => owner.create(value)
      case value: Int => owner.create(value)
      case value: Long => owner.create(value)
      case value: Float => owner.create(value)
      case value: Double => owner.create(value)
      case row: Array[Boolean] => owner.create(row)
      case row: Array[Byte] => owner.create(row)
      case row: Array[Short] => owner.create(row)
      case row: Array[Int] => owner.create(row)
      case row: Array[Long] => owner.create(row)
      case row: Array[Float] => owner.create(row)
      case row: Array[Double] => owner.create(row)
      case rows: Array[AnyRef] => owner.create(rows)
    })
  }

  /** Copies what remains of a buffer, whose bits are of `dtype`. With no shape, it is a vector. */
  def fromBuffer(values: Buffer, dtype: DataType, shape: Long*)(implicit manager: NDManager): NDArray =
    new NDArray(manager.asJava.create(values, dtype.asJava, shape: _*))

  /** Shares a direct buffer in native order, which stays reachable while any array uses it. */
  def wrap(memory: Buffer, dtype: DataType, shape: Long*)(implicit manager: NDManager): NDArray =
    new NDArray(manager.asJava.wrap(memory, dtype.asJava, shape: _*))

  /** Takes over the DLPack tensor at an address. One that is refused is still the caller's.
    *
    * @param majorVersion 0 for a `DLManagedTensor`, and else a `DLManagedTensorVersioned`
    * @param copy always, never, or with `None` only where it must
    */
  def fromDlpack(address: Long, majorVersion: Int = 1, copy: Option[Boolean] = None)(implicit
      manager: NDManager
  ): NDArray = new NDArray(manager.asJava.fromDlpack(address, majorVersion, copy.map(Boolean.box).orNull))
}
