package ndcore.scaladsl

/** Blocks of code that this thread records, or does not. */
trait AutogradOverlay {
  /** Runs `body` while recording for `backward`, with dropout and batch norm as in training. */
  def record[A](body: => A): A = within(on = true)(body)

  /** Runs `body` without recording, and with dropout and batch norm as in inference. */
  def pause[A](body: => A): A = within(on = false)(body)

  private def within[A](on: Boolean)(body: => A): A = {
    val (recording, training) = (Autograd.setRecording(on), Autograd.setTraining(on))
    try body
    finally {
      val _ = (Autograd.setRecording(recording), Autograd.setTraining(training))
    }
  }
}
