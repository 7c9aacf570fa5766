package ndcore.scaladsl

import _root_.{ndcore => jvm}

/** How a function becomes a block. Each run has a scope, which frees the results of its operations. */
trait BlockCompanionOverlay {
  /** A block of one input and no parameters. If it makes arrays from nothing, use `ofCall`. */
  def of(function: NDArray => NDArray)(implicit manager: NDManager): Block =
    manager.attach(new Block(jvm.BlockOverlay.of((x: jvm.NDArray) => function(new NDArray(x)).asJava)))

  /** A block whose function is given the run's scope and its call: `Block.ofCall { implicit manager => call => y }`. */
  def ofCall(function: NDManager => BlockCall => NDArray)(implicit manager: NDManager): Block =
    Block.custom { call =>
      scala.util.Using.resource(NDManager()) { base =>
        base.scope(scope => call.addOutput(function(scope)(call)))
      }
      0
    }
}
