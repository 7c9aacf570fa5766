import scala.util.{Try, Using}

import algebra.scaladsl._

object AlgebraChecks {
  private def same[A](found: A, expected: A): Unit = assert(found == expected, s"$found is not $expected")
  private def holds(x: AlgebraVector, values: Double*): Unit = same(x.values.toSeq, values)

  def main(args: Array[String]): Unit = {
    Using.resource(Workspace()) { implicit workspace =>
      val x = AlgebraVector(Array(1.0, 2.0, 4.0))
      operators(x)
      arguments(x)
      tensors()
      holds(Workspace.scope { implicit workspace => AlgebraVector.of(7) }, 7)
    }
    same(Algebra.live(), 0L)
    println("done")
  }

  private def operators(x: AlgebraVector): Unit = {
    same((x.size, x.isEmpty, x.origin, x(-1)), (3L, false, "list", 4.0))
    holds(10 - x * 2L + 0.5, 8.5, 6.5, 2.5)
    holds(2.0 ** +x, 2, 4, 16)
    holds((-x).abs().times(x).floorDivide(2), 0, 2, 8)
    holds(x === 2, 0, 1, 0)
    holds(2 =!= x, 1, 0, 1)
    holds(2 < x, 0, 0, 1)
    same(x @@ x, 21.0)
    val y = x + true
    val live = Algebra.live()
    y += 1
    y *= 0.5f
    holds(y, 1.5, 2, 3)
    same(Algebra.live(), live)
  }

  private def arguments(x: AlgebraVector)(implicit workspace: Workspace): Unit = {
    holds(x.clip(max = 3), 1, 2, 3)
    holds(x.clip(Some(1.5), None), 1.5, 2, 4)
    holds(x.scale(), 2, 4, 8)
    same(Seq(x.sum(), x.sum(1), x.sum(Seq(0, 2)), x.sum(Nil), x.sum(start = 1)), Seq(7.0, 2.0, 5.0, 0.0, 8.0))
    holds(x.take(), 2, 4)
    holds(x.take(2, 0), 4, 1)
    holds(x.take(Array(1L)), 2)
    holds(x.take(0 until 2), 1, 2)
    same(Seq(x.end(), x.end(skip = None), x.end(Side.Right, 2)), Seq(2.0, 1.0, 1.0))
    val pair = AlgebraVector.of(8, 9)
    holds(AlgebraVector.concat(pair, x), 8, 9, 1, 2, 4)
    holds(AlgebraVector.concat(Seq(pair, x), reverse = true), 1, 2, 4, 8, 9)
    same((Stats.sum(-x), Stats.bounds(x)), (7.0, Bounds(1, 4)))
    val live = Algebra.live()
    assert(Try(pair + x).failed.get.isInstanceOf[ValueException])
    same(Algebra.live(), live)
  }

  private def tensors()(implicit workspace: Workspace): Unit = {
    val rows = Float32Tensor2(Array(Array(1f, 2f, 3f), Array(4f, -5f, 6f)))
    val Outputs(scores, found) = Model().run(rows, BoolTensor1(Array(false, true)))
    same((scores.shape, scores(0), found), (Seq(2L), 0f, Int64Tensor2(Array(1L, 1L), 1, 2)))
    val refused = Try(Model().run(rows, BoolTensor1(Array(true)))).failed.get
    assert(refused.getMessage.contains("axis 0 of mask has size 1"))
    val sums = Int32Tensor1.allocate(2)
    sums(1) = 10
    Tensor.accumulate(sums, Int32Tensor1(Array(1, 2, 3, 4)))
    same(sums.toArray.toSeq, Seq(3, 17))
  }
}
