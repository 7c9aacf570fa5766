import embeddings.scaladsl._
import scala.io.Source
import scala.util.Using

/** Prints the embedding of each line of a file. */
object Embed {
  def main(arguments: Array[String]): Unit = Using.resource(Manager()) { implicit manager =>
    val texts = Using.resource(Source.fromFile(arguments(0), "UTF-8"))(_.getLines().toSeq)
    val vectors = Pipeline(threads = 2).embed(texts)
    for (row <- vectors.toArray.grouped(vectors.shape(1).toInt)) println(row.mkString("[", ", ", "]"))
  }
}
