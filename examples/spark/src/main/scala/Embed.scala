import embeddings.{Pipeline, SerializablePredictor}
import org.apache.spark.sql.{Dataset, SparkSession}
import scala.jdk.CollectionConverters._

final case class Document(id: Long, text: String)
final case class Embedded(id: Long, embedding: Array[Float])

/** Embeds a DataFrame's text column: `Embed FROM TO`, both JSON Lines. Rows with no text are left out. */
object Embed {
  def main(args: Array[String]): Unit = {
    val Array(from, to) = args: @unchecked
    val spark = SparkSession.builder().appName("embed").getOrCreate()
    import spark.implicits._
    try embed(spark.read.schema("id LONG, text STRING").json(from).na.drop().as[Document]).write.json(to)
    finally spark.stop()
  }

  private val predictor = SerializablePredictor.of[Pipeline, Document, Embedded](
    _ => {
      System.err.println("Loading the pipeline")
      Pipeline.create()
    },
    (pipeline, batch, _) => {
      val vectors = pipeline.embed(batch.asScala.map(_.text).asJava)
      val rows = vectors.toArray.grouped(vectors.size(1).toInt)
      batch.asScala.zip(rows).map { case (document, row) => Embedded(document.id, row) }.asJava
    }
  )

  def embed(documents: Dataset[Document]): Dataset[Embedded] = {
    import documents.sparkSession.implicits._
    val shipped = predictor // Each task gets a copy, and the copies in one executor share one pipeline.
    documents.mapPartitions(rows => shipped.batchPredict(rows.asJava, 32).asScala)
  }
}
