package ndcore.scaladsl

import java.util.{List => JavaList}
import scala.jdk.CollectionConverters._

import _root_.{ndcore => jvm}

/** What a translator works with. */
final class TranslatorContext private[scaladsl] (asJava: jvm.TranslatorContext, val labels: IndexedSeq[String]) {
  /** The scope of this batch, which frees every array that the translator makes and does not return. */
  def manager: NDManager = new NDManager(asJava.manager())

  /** The model. */
  def model: Model = new Model(asJava.model())

  /** One sample, less the model's mean and divided by its standard deviation. Axis 0 is the channel. */
  def normalize(sample: NDArray): NDArray = new NDArray(asJava.normalize(sample.asJava))
}

/** What comes before and after a model, for one sample. No array here has the batch's axis. */
trait Translator[-I, +O] {
  /** An array for each of the model's inputs. */
  def processInput(context: TranslatorContext, input: I): Seq[NDArray]

  /** The prediction, from an array for each of the model's outputs. */
  def processOutput(context: TranslatorContext, outputs: Seq[NDArray]): O
}

object Translator {
  /** A translator that gives the model one input, and reads its first output. */
  def apply[I, O](
      before: (TranslatorContext, I) => NDArray,
      after: (TranslatorContext, NDArray) => O
  ): Translator[I, O] = new Translator[I, O] {
    def processInput(context: TranslatorContext, input: I): Seq[NDArray] = Seq(before(context, input))
    def processOutput(context: TranslatorContext, outputs: Seq[NDArray]): O = after(context, outputs.head)
  }
}

/** A model with its translator. Any number of threads may share it. Arrays leave a batch's scope as in Java. */
final class Predictor[I, O] private[scaladsl] (model: Model, translator: Translator[I, O]) {
  // Java does not look inside Scala's values, so each comes with the handles that it holds.
  private type Found = java.util.Map[Option[O], AnyRef]

  private val labels = model.labels.toIndexedSeq
  private val asJava = model.asJava.newPredictor(new jvm.Translator[I, Found] {
    def processInput(context: jvm.TranslatorContext, input: I): JavaList[jvm.NDArray] =
      translator.processInput(new TranslatorContext(context, labels), input).map(_.asJava).asJava

    def processOutput(context: jvm.TranslatorContext, outputs: JavaList[jvm.NDArray]): Found = {
      val arrays = outputs.asScala.toList.map(new NDArray(_))
      val prediction = Some(translator.processOutput(new TranslatorContext(context, labels), arrays))
      java.util.Collections.singletonMap[Option[O], AnyRef](prediction, BindgenConvert.resources(prediction))
    }
  })

  /** The prediction for one input. */
  def predict(input: I): O = batchPredict(Seq(input)).head

  /** A prediction for each input. The model runs on up to `batchSize` of them at once. */
  def batchPredict(inputs: Seq[I], batchSize: Int = 32): Seq[O] =
    asJava.batchPredict(inputs.asJava, batchSize).asScala.toVector.map(_.keySet().iterator().next().get)
}
