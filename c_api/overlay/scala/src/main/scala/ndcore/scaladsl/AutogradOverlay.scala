package ndcore.scaladsl

import scala.util.Using

import _root_.{ndcore => jvm}

/** Blocks of code that this thread records, or does not. A virtual thread is refused. */
trait AutogradOverlay {
  /** Runs `body` while recording for `backward`, with dropout and batch norm as in training. */
  def record[A](body: => A): A = Using.resource(new jvm.GradientCollector())(_ => body)

  /** Runs `body` without recording, and with dropout and batch norm as in inference. */
  def pause[A](body: => A): A = Using.resource(jvm.GradientCollector.pause())(_ => body)
}
