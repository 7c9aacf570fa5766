package scenarios

import kit.scaladsl._
import kit.scaladsl.Kit._
import scenarios.Main._
import scenarios.Script._

object Handles {
  def handles(): Unit = {
    scenario("handles") { implicit manager =>
      val b = box(5)
      see(b.copy().value(), b.same().value(), Box.valueOr(Some(b), 1), Box.valueOr(None, 1))
      see(Box.equal(b, b), Box.zero().value())
    }
    scenario("operators") { implicit manager =>
      val (a, b) = (box(5), box(2))
      see((a + b).value(), (-a).value(), a(2), tried(a(32)))
    }
    scenario("handle_lists") { implicit manager =>
      see(total(Seq(box(1), box(2))), total(Nil), box(5).neighbours().map(_.value()))
    }
    scenario("consumed") { implicit manager =>
      val a = box(1)
      see(a.absorb(box(2)), a.value(), tried(a.absorb(box(-1))), live())
    }
    scenario("consumed_on_success") { implicit manager =>
      val (a, negative) = (box(1), box(-1))
      see(a.tryAbsorb(box(2)), tried(a.tryAbsorb(negative)), negative.value(), live())
    }
    scenario("use_after_consume") { implicit manager =>
      val (a, b) = (box(1), box(2))
      a.absorb(b)
      see(tried(b.value()), tried(a.absorb(a)))
    }
    scenario("references") { implicit manager =>
      val s = store()
      val atom = s.atom()
      see(atom.references())
      s.close()
      see(atom.references(), atom.add(3))
    }
    scenario("retained") { implicit manager =>
      val (b, s) = (box(4), store())
      discard(s.watch(b), s.adopt(box(6)), s.label("é"), length("other text"))
      val window = Window.create(Array(1, 2, 3))
      discard(sum(Array(7, 8, 9)))
      see(s.describe(), window.sum())
    }
    scenario("borrowed") { implicit manager =>
      val s = store()
      s.putBox(box(12))
      val rows = s.cursorOpen()
      discard(rows.step(), see(rows.row(), rows.box().map(_.value())), rows.step(), see(rows.box()))
      val lender = rows.store()
      rows.close()
      see(lender.name(), s.lid().value())
    }
    scenario("fields") { implicit manager =>
      val person = Person.create("Zoë", 30)
      see(person.name, person.age, person.home)
    }
    scenario("allocated") { implicit manager =>
      val tally = Tally.init(10)
      see(tally.add(1), List(tally).head.add(2))
    }
  }

  def callbacks(): Unit = {
    scenario("callbacks") { _ =>
      see(fold(3, x => x * x), twice(_ * 3, 2), compose(_ + 1, _ * 10, 4), ask(() => (4, 2)), onThread(_ + 1, 8))
    }
    scenario("reentry") { _ =>
      see(fold(2, x => fold(3, y => x * y * length("ab").toInt)), twice(x => twice(_ + 1, x), 0))
    }
    scenario("lent") { implicit manager =>
      discard(store(4, 5).visit { (name, values, lent) => see(name, values, lent.value(), true); true })
    }
    scenario("once") { _ =>
      see(defer(_ + 1), tried(defer(_ => 0)))
      System.gc()
      see(runDeferred(4), runDeferred(4))
    }
    scenario("forever") { _ =>
      discard(setLogger(Some(line => see(line))), System.gc(), log("é"))
      discard(setLogger(Some(line => see("2" + line))), log("b"), setLogger(None), log("c"))
    }
    scenario("held") { implicit manager =>
      val (task, s) = (Task.create(_ * 2), store())
      discard(s.listen(Some { x => see(x); 0 }), System.gc(), s.put(7), s.listen(None), s.put(8))
      see(task.run(21))
    }
    scenario("destroyed") { implicit manager =>
      val s = store()
      discard(s.hook(0, _ + 1), s.hookOrDrop(1, _ * 2), System.gc(), see(s.fire(3)), s.hook(0, identity))
      see(s.fire(3), tried(s.hook(2, identity)), tried(s.hookOrDrop(2, identity)))
    }
  }
}
