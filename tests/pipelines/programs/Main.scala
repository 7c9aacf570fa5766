import scala.util.{Failure, Try, Using}
import shop.scaladsl._

object Main {
  def main(arguments: Array[String]): Unit = Using.resource(Manager()) { implicit manager =>
    val shop = Pipeline()
    val orders: Seq[Order] = shop.parse(Seq("茶", "-", "gold"))
    assert(orders(1) == Order(Seq(Line("gold", 4)), Size.Large, Some("gold"), None, 4))
    assert(shop.bill(orders.head, currency = "$") == ((16.0, "$")))
    assert(shop.positions(Seq("z", "a", "z")).toList == List("z" -> Seq(0L, 2L), "a" -> Seq(1L)))
    assert(shop.stocked(Map("a" -> 1L, "b" -> 2L), Set(2L)) == Set("b"))
    assert(shop.find(Seq(Array(7L)), Some(7L)).contains(0L) && shop.find(Nil, None).isEmpty)
    assert(Till(Seq("tea"), start = 10).taken == 10)
    Try(shop.bill(orders(1))) match {
      case Failure(e: NotForSale) if e.file == "prices.py" && e.line == 12 => println("done")
      case other                                                           => println(other)
    }
  }
}
