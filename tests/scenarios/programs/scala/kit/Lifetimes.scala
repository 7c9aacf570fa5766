package scenarios

import java.lang.ref.WeakReference
import scala.util.Using

import kit.scaladsl._
import kit.scaladsl.Kit._
import scenarios.Main._
import scenarios.Script._

object Lifetimes {
  def ownership(): Unit = {
    scenario("close_order") { outer =>
      val m = outer.newSubManager()
      discard(box(1)(m), box(2)(m.newSubManager()), box(3)(m), record(), m.close(), see(recorded()))
    }
    scenario("dependents_first") { implicit manager =>
      val s = store()
      val rows = manager.newSubManager().attach(s.cursorOpen())
      val b = box(2)
      discard(b.shadow(), record(), s.close(), b.close(), s.close(), see(recorded(), tried(rows.step())))
    }
    scenario("retainer_first") { implicit manager =>
      val (s, b) = (store(), box(4))
      discard(s.watch(b), record(), b.close(), see(recorded()))
    }
    scenario("failing_destructor") { outer =>
      val m = outer.newSubManager()
      discard(box(1)(m), Fuse.create(2)(m), box(3)(m), record(), see(tried(m.close()), recorded()))
    }
    scenario("results") { implicit manager =>
      val a = box(1)
      Manager.scope(_ => discard(a + a, see(live())))
      see(live())
      Using.resource(manager.newSubManager())(child => discard(a + box(2)(child)))
      see(live())
    }
    scenario("escape") { implicit manager =>
      var kept = List.empty[Box]
      Manager.scope { implicit manager =>
        discard(box(1))
        kept = manager.ret(List(box(2)))
      }
      val (three, four) = Manager.scope { implicit manager =>
        discard(box(5))
        (Option(box(3)), Map("four" -> Array(box(4))))
      }
      see(kept.head.value(), total(three.toSeq ++ four("four")), live())
    }
    scenario("escape_dependent") { implicit manager =>
      Manager.scope(implicit manager => see(tried(manager.ret(store().cursorOpen()))))
    }
  }

  def safety(): Unit = {
    scenario("use_after_close") { implicit manager =>
      val (b, s) = (box(1), store())
      val lid = s.lid()
      discard(b.close(), b.close(), s.close(), see(tried(b.value()), tried(total(Seq(b))), tried(lid.value())))
    }
    scenario("stale_borrow") { implicit manager =>
      val rows = store(1, 2).cursorOpen()
      discard(rows.step())
      val stale = rows.box()
      discard(rows.step(), see(tried(stale.map(_.value()))))
    }
    scenario("stale_loan") { implicit manager =>
      var kept = Option.empty[Box]
      discard(store().visit { (_, _, lent) => kept = Some(lent); true }, see(tried(kept.map(_.value()))))
    }
    scenario("exclusive") { implicit manager =>
      val s = store(1)
      discard(s.visit { (_, _, _) => see(s.get(0), tried(s.clear())); true }, see(s.clear()))
    }
    scenario("close_in_callback") { implicit manager =>
      val s = store()
      discard(s.visit { (_, _, _) => s.close(); see(live()); true }, see(live()))
    }
    scenario("close_in_flight") { implicit manager =>
      val s = store(1)
      val waiter = started(s.wait_())
      discard(awaitWaiter(), s.close(), see(live()), wake(), see(waiter.get(), live()))
    }
    scenario("one_thread_at_a_time") { implicit manager =>
      val s = store(1)
      val rows = s.cursorOpen()
      val waiter = started(s.wait_())
      awaitWaiter()
      see(tried(s.put(2)), tried(rows.step()), s.interrupt(), waiter.get())
    }
    scenario("confined") { implicit manager =>
      val pen = Pen.create()
      see(pen.stroke(), started(pen.stroke()).get(), pen.stroke())
    }
    scenario("across_threads") { implicit manager =>
      val (b, atom) = (box(3), Counter.create())
      Seq.fill(4)(started((1 to 1000).foreach(_ => atom.add(1)))).foreach(_.get())
      see(started(b.value()).get(), atom.add(0))
    }
    scenario("backstop") { implicit manager =>
      forget()
      discard(collectUntil(live() == 0), see(live()))
    }
    scenario("throwing") { _ =>
      see(tried(fold(3, _ => throw new Boom)), lastMapped(), tried(twice(_ => throw new Boom, 1)))
      see(tried(evaluate(_ => throw new Boom)), lastError().contains("boom"), evaluate(_.answer(6)))
    }
    scenario("released") { implicit manager =>
      val s = store()
      see(released(fold(1, _)), released { f => defer(f); runDeferred(0) })
      see(released(f => tried(s.hook(2, f))), released(f => tried(s.hookOrDrop(2, f))))
      see(released { f => s.hook(0, f); s.hook(0, identity) }, released { f => s.listen(Some(f)); s.listen(None) })
      see(released(f => Task.create(f).close()))
    }
  }

  private def forget()(implicit manager: Manager): Unit =
    discard(manager.detach(box(1)), manager.detach(Task.create(identity)))

  private def released(use: (Int => Int) => Any): Boolean = {
    val reference = lend(use)
    collectUntil(reference.get == null)
  }

  private def lend(use: (Int => Int) => Any): WeakReference[Int => Int] = {
    val function = new (Int => Int) { def apply(value: Int): Int = value }
    discard(use(function))
    new WeakReference(function)
  }
}
