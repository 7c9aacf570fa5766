package ndcore.scaladsl

import java.nio.file.Path

/** How a model is published and put to use. */
trait ModelOverlay { this: Model =>
  /** Adds the model to the zoo in a folder, which is made if need be. A version is never replaced. */
  def publish(folder: Path): Unit = asJava.publish(folder)

  /** A predictor, which works for as long as this model is open. */
  def newPredictor[I, O](translator: Translator[I, O]): Predictor[I, O] = new Predictor(this, translator)
}
