import scala.util.Using

import ndcore.scaladsl._

/** Functions as blocks, and predictors. Usage: Checks ZOO */
object Checks {
  def main(args: Array[String]): Unit = {
    Using.resource(NDManager()) { implicit manager =>
      val x = NDArray(Seq(Seq(1.0, 2.0)))
      val block = Block.ofCall { implicit manager => call => call.input() * NDArray(Seq(10.0, 100.0)) }
      val before = Ndcore.memoryInUse()
      assert(Using.resource(block.forward(x))(_.toDoubleArray.toSeq) == Seq(10.0, 200.0))
      assert(Ndcore.memoryInUse() == before)
      assert(CachedOp.of(x)(each => each * each).forward(x + 2).toDoubleArray.toSeq == Seq(9.0, 16.0))

      val zoo = ModelZoo.open(args(0))
      assert(zoo.list(task = Some("colour")).map(_.version) == Seq("1.10", "1.9"))
      val translator = Translator[NDArray, Option[NDArray]]((_, pixel) => pixel, (_, scores) => Some(scores + 1))
      val predictor = zoo.load(version = Some("1.9")).newPredictor(translator)
      assert(predictor.predict(NDArray(Seq(1f, 2f, 3f))).map(_.toFloatArray.toSeq).contains(Seq(2f, 3f, 4f)))
    }
    println(s"${Ndcore.memoryInUse()} bytes are in use")
  }
}
