package scenarios

import java.util.concurrent.FutureTask
import scala.util.Using

import kit.scaladsl._
import scenarios.Script._

/** The kit's scenarios, in the table's order, and the steps that they share. */
object Main {
  final class Boom extends RuntimeException("boom")

  def main(arguments: Array[String]): Unit = {
    Values.values()
    Values.errors()
    Values.structs()
    Handles.handles()
    Handles.callbacks()
    Lifetimes.ownership()
    Lifetimes.safety()
  }

  def scenario(name: String)(steps: Manager => Unit): Unit = {
    Using.resource(Manager())(steps)
    report(name)
    see(Kit.live())
    report(s"$name.live")
  }

  def tried(step: => Any): Any =
    try step
    catch {
      case failure: KitException => s"error:${failure.code}:${failure.getMessage}"
      case _: Boom               => "thrown"
      case _: IllegalArgumentException | _: IllegalStateException => "refused"
    }

  def failure(step: => Any): KitException =
    try throw new AssertionError(s"gave $step")
    catch { case failure: KitException => failure }

  def box(value: Int)(implicit manager: Manager): Box = Box.create(value)

  def store(values: Int*)(implicit manager: Manager): Store = {
    val made = Store.open("s")
    values.foreach(made.put)
    made
  }

  def started(step: => Any): FutureTask[Any] = {
    val task = new FutureTask[Any](() => tried(step))
    new Thread(task).start()
    task
  }

  def collectUntil(done: => Boolean): Boolean = (1 to 600).exists { _ =>
    System.gc()
    done || { Thread.sleep(50); false }
  }
}
