package scenarios

import java.nio.{ByteBuffer, IntBuffer}
import java.nio.file.Path

import kit.scaladsl._
import kit.scaladsl.Kit._
import scenarios.Main._
import scenarios.Script._

object Values {
  def values(): Unit = {
    scenario("init")(_ => see(starts(), add(2, 3), add(-7, 3), starts()))
    scenario("scalars")(_ => see(mix(-1, -300, 5000000000L, 0.5f, 0.25, true)))
    scenario("unsigned") { _ =>
      see(flip8(5), flip16(5), flip32(5), java.lang.Long.toUnsignedString(flip64(5)))
      see(flip8(250), flip32(4294967290L))
    }
    scenario("truth")(_ => see(exactlyOne(true, false), exactlyOne(true, true)))
    scenario("defaults")(_ => see(scale(4, negate = true, times = 3), scale(4), greet(), colorName()))
    scenario("outputs") { _ =>
      val DivideResult(quotient, remainder) = divide(17, 5)
      see((quotient, remainder), split(-2.75), bump(40, 2), scale(4, 3, true))
    }
    scenario("conditions")(_ => see(tried(divide(1, 0)), prime(4), tried(prime(5)), tried(prime(-1))))
    scenario("declared")(_ => see(configSwap(8), configSwap(0), configRound(-1.5), clamp(12, 0, 9)))
    scenario("table")(_ => see(tableTriple(14), tableMeasure("four")))
    scenario("layers") { implicit manager =>
      val b = box(6)
      see(riskyLooking(), kit.raw.C.kit_box_value(b.asRaw))
      val address = b.intoRaw()
      see(live(), Box.fromRaw(address).value())
    }
    scenario("enums") { _ =>
      val unknown = nextColor(Color.Blue)
      val green = nextColor(Color.Red) match {
        case found @ Color.Green if found.isKnown && !unknown.isKnown && unknown == Color(6) => found.value
        case _ => -1L
      }
      see(green, unknown.value, nextColor(unknown).value, colorName(Color.values(1)), tried(colorName(unknown)))
      see(unitSymbol(Measure.InInches))
    }
    scenario("flags") { _ =>
      val mode = toggleWrite(Mode.Read | Mode.Run)
      see(mode.value, mode.contains(Mode.Write) && (mode &~ mode) == Mode.empty, toggleWrite(mode).value)
    }
    scenario("text") { _ =>
      see(length("grüß 𝄞"), length(""), length("é" * 100000), tried(length("a\u0000b")))
      see(countZeros("a\u0000b\u0000"))
    }
    scenario("text_results") { _ =>
      see(spell(1), spell(2), greet("hé", Some("Zoë")), greet("hi", None), shout("añb"), decimal(12), decimal(34))
    }
    scenario("utf16")(_ => see(countUnits("é𝄞"), wideText()))
    scenario("text_lists")(_ => see(join(Seq("a", "é", "")), join(Nil), poles()))
    scenario("size_query")(_ => see(stars(3), stars(0), stars(5000).length, primes()))
    scenario("arrays") { _ =>
      see(sum(Array(1, -2, Int.MaxValue, 4)), sum(IntBuffer.allocate(0)), sumFloats(Array(0.5f, 1.25f)))
      see(sumToZero(Array(4, 5)), sumBytes(Array[Byte](1, -1)))
    }
    scenario("lengths") { _ =>
      see(sumThree(Array(1, 2, 3)), dot(Array(1.0, 2.0), Array(3.0, 4.0)), tried(dot(Array(1.0, 2.0), Array(3.0))))
      see(trace(Array(1.0, 2.0, 3.0, 4.0), 2), tried(trace(Array(1.0, 2.0, 3.0), 2)))
    }
    scenario("buffers") { _ =>
      val bytes = new Array[Byte](3)
      fill(bytes, 254)
      see(bytes, squares(2), squares(9), countdown(3), countdown(0))
    }
  }

  def errors(): Unit = {
    scenario("status") { _ =>
      see(statusFail(0), tried(statusFail(1)), tried(statusFail(77)), statusKeep(0), statusEcho(2), statusPlain(2))
    }
    scenario("error_kinds") { _ =>
      see(failure(statusFail(2)).isInstanceOf[BusyException], failure(statusFail(3)).isInstanceOf[MissingException])
      see(failure(statusFail(1)).isInstanceOf[BusyException])
    }
    scenario("last_error") { implicit manager =>
      see(parse("42"), tried(parse("é")), Box.parse("7").value(), tried(Box.parse("x")), root(17), tried(root(-1)))
    }
    scenario("error_outputs") { _ =>
      see(halve(8), tried(halve(7)), checkEven(2), tried(checkEven(3)), attempt(0), tried(attempt(9)))
    }
    scenario("errno")(_ => see(fileSize(Path.of("/dev/null")), failure(fileSize(Path.of("/no/such/é"))).code))
    scenario("handle_message") { implicit manager =>
      see(tried(Store.open("")), live(), tried(store(1, 2, 3, 4).put(5)))
    }
    scenario("answers") { implicit manager =>
      val s = store(7, -1)
      val rows = s.cursorOpen()
      see(s.get(0): Option[Int], s.get(2), rows.step(), tried(rows.step()), rows.step())
    }
    scenario("iterator") { implicit manager =>
      Seq(store(3, 1, 2), store(), store(3, -1)).foreach(s => see(tried(s.cursorOpen().next().toList)))
    }
  }

  def structs(): Unit = {
    scenario("plain_struct")(_ => see(pointScale(Point(2, 1.25), 3)))
    scenario("record_in") { _ =>
      val pie = Dish("pie", Some("hot"), Seq(1, 2), Point(5, 0), "XYZ")
      see(recipeDescribe(pie), recipeDescribe(Dish("", None, Nil, Point(0, 0), "")))
      see(tried(recipeDescribe(pie.copy(code = "TOOLONG"))))
    }
    scenario("record_out") { _ =>
      val dish = recipeLoad()
      assert(dish == recipeLoad())
      see(live(), dish.title, dish.note, dish.amounts, dish.origin, dish.code)
    }
    scenario("options") { _ =>
      see(optionsDescribe(Options()), optionsDescribe(Options(height = 5, title = Some("é"))))
      see(optionsDescribe(Options(adjust = Some(_ + 1))))
    }
    scenario("slices")(_ => see(sliceSum(Array[Byte](1, -1)), sliceSum(Array.emptyByteArray), sliceSample()))
    scenario("cursors") { _ =>
      val source = ByteBuffer.wrap(Array[Byte](1, 2, 3, 4, 5))
      val (first, second) = (ByteBuffer.allocate(3), ByteBuffer.allocateDirect(3))
      see(pump(first, source), first.array, source.position(), pump(second, source))
      see(second.position(), source.position())
    }
    scenario("union") { _ =>
      (0 to 2).foreach(n => see(tokenDescribe(tokenSample(n))))
      see(failure(tokenSample(9)).getMessage.nonEmpty, tokenDescribe(Token(TokenContent.Word("é"))))
    }
  }
}
