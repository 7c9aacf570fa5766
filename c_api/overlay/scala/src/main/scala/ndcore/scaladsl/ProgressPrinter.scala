package ndcore.scaladsl

import java.io.PrintStream

import _root_.{ndcore => jvm}

/** A `progress` for `Trainer.fit`. It prints a line after each epoch, and every ten seconds within one. */
object ProgressPrinter {
  def apply(out: PrintStream = System.err): (Long, Long, Long, Double, Double) => Boolean =
    BindgenCallbacks.fromProgress(new jvm.ProgressPrinter(out))
}
