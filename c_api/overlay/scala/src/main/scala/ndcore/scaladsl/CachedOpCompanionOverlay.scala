package ndcore.scaladsl

/** How a function becomes a graph. */
trait CachedOpCompanionOverlay {
  /** Records a function, as `Block.of` runs it, on an example whose first axis is the batch. */
  def of(example: NDArray)(function: NDArray => NDArray)(implicit manager: NDManager): CachedOp =
    scala.util.Using.resource(Block.of(function))(CachedOp(_, example))
}
