import scala.util.{Try, Using}

import ndcore.scaladsl._

object Checks {
  private def is(array: NDArray, dtype: DataType, shape: Long*): Unit =
    assert(array.dtype == dtype && array.shape.toSeq == shape, s"${array.dtype} ${array.shape.toSeq}")

  def run(): Unit = Using.resource(NDManager()) { implicit manager =>
    is(NDArray(true), DataType.Bool)
    is(NDArray(1 to 3), DataType.Int32, 3)
    is(NDArray(Vector(Array(1L, 2L))), DataType.Int64, 1, 2)
    is(NDArray(Array(List(Array[Byte](1), Array[Byte](2)))), DataType.Int8, 1, 2, 1)
    is(NDArray(Seq.empty[Seq[Float]]), DataType.Float32, 0, 0)
    is(NDArray.zeros(Nil), DataType.Float64)
    is(NDArray.ones(2, 3).reshape(3, 2).argmax(axis = 1), DataType.Int64, 3)
    assert(Try(NDArray(Seq(Seq(1), Seq(2, 3)))).failed.get.isInstanceOf[IllegalArgumentException])
    assert(Try(NDArray.ones(2) + NDArray.ones(3)).failed.get.isInstanceOf[ShapeException])
    assert(Try(Autograd.record(sys.error("stop"))).isFailure && !Autograd.isRecording())
    assert(Autograd.record(!Autograd.pause(Autograd.isRecording()) && Autograd.isTraining()))
  }
}
