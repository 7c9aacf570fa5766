package digits

import java.nio.file.Path
import java.util.Locale
import scala.util.Using

import ndcore.scaladsl._

/** Trains a network on the digits, and publishes it. Usage: digits.Train DATA ZOO */
object Train {
  def main(args: Array[String]): Unit = Using.resource(NDManager()) { implicit manager =>
    def load(name: String) = NDArray.load(Path.of(args(0), s"$name.npy"))

    val images = load("train-images")
    val (mean, std) = (images.mean().toFloat(), images.std().toFloat())
    val x = (images - mean) / std

    val network = Block.sequential(
      Block.conv2d(16, kernel = 3, padding = 1),
      Block.batchNorm(),
      Block.activation(Activation.Relu),
      Block.conv2d(32, kernel = 3, padding = 1),
      Block.activation(Activation.Relu),
      Block.maxPool(2),
      Block.flatten(),
      Block.dropout(0.25),
      Block.dense(10)
    )
    val trainer = Trainer(network, Loss.CrossEntropy, Optimizer.adam(0.003), seed = 1)
    val _ = trainer.fit(x, load("train-labels"), epochs = 15, progress = Some(ProgressPrinter()))

    val heldOut = trainer.evaluate((load("test-images") - mean) / std, load("test-labels"))
    println("held-out accuracy %.4f".formatLocal(Locale.ROOT, heldOut.accuracy))

    val graph = CachedOp(Block.sequential(network, Block.activation(Activation.Softmax)), x(":2"))
    Model("digits", "1.0", "image-classification", graph, (0 to 9).map(_.toString), Array(mean), Array(std))
      .publish(Path.of(args(1)))
  }
}
