package digits

import java.nio.file.Path
import java.util.Locale
import scala.util.Using

import ndcore.scaladsl._

/** Loads the model by name, and reads the held-out digits. Usage: digits.Predict DATA ZOO */
object Predict {
  private val translator = Translator[Array[Float], (String, Double)](
    (context, pixels) => {
      implicit val manager: NDManager = context.manager
      context.normalize(NDArray(pixels).reshape(1, 8, 8))
    },
    (context, scores) => (context.labels(scores.argmax().toInt().toInt), scores.max().toFloat())
  )

  def main(args: Array[String]): Unit = Using.resource(NDManager()) { implicit manager =>
    val predictor = ModelZoo.open(args(1)).load("digits").newPredictor(translator)
    val images = NDArray.load(Path.of(args(0), "test-images.npy")).unstack().map(_.toFloatArray)
    for ((label, probability) <- predictor.batchPredict(images, batchSize = 64))
      println("%s %.6f".formatLocal(Locale.ROOT, label, probability))
  }
}
