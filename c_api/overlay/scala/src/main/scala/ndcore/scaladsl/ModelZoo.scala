package ndcore.scaladsl

import java.nio.file.Path
import java.time.Duration
import scala.concurrent.duration.{DurationInt, FiniteDuration}
import scala.jdk.CollectionConverters._

import _root_.{ndcore => jvm}

/** The models that one index lists. Any number of threads may use it, and its models outlive it. */
final class ModelZoo(val asJava: jvm.ModelZoo) extends AutoCloseable {
  /** The models that match, by name and then from the highest version down. */
  def list(
      name: Option[String] = None,
      version: Option[String] = None,
      task: Option[String] = None
  ): Seq[ModelZoo.Entry] =
    asJava.list(name.orNull, version.orNull, task.orNull).asScala.toList.map { each =>
      ModelZoo.Entry(each.name(), each.version(), each.task())
    }

  /** Loads the highest version of a model. */
  def load(name: String)(implicit manager: NDManager): Model = load(Some(name))

  /** Loads the highest version of the one model that matches. */
  def load(name: Option[String] = None, version: Option[String] = None, task: Option[String] = None)(implicit
      manager: NDManager
  ): Model = manager.scope(_ => new Model(asJava.load(name.orNull, version.orNull, task.orNull)))

  override def close(): Unit = asJava.close()
}

object ModelZoo {
  /** A model that can be loaded. */
  final case class Entry(name: String, version: String, task: String)

  /** Reads a zoo's index. The implicit manager closes it.
    *
    * @param location a folder; a jar or zip, perhaps with `!/folder` after it; `classpath:folder`; or an address
    * @param cache where checked copies of its files are kept
    * @param timeout how long a server may be silent
    */
  def open(location: String, cache: Option[Path] = None, timeout: FiniteDuration = 30.seconds)(implicit
      manager: NDManager
  ): ModelZoo =
    manager.attach(new ModelZoo(jvm.ModelZoo.open(location, cache.orNull, Duration.ofNanos(timeout.toNanos))))
}
