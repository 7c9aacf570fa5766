import java.io.EOFException
import java.nio.ByteBuffer
import java.nio.channels.FileChannel
import java.nio.file.{Files, Path}
import java.nio.file.StandardOpenOption.{CREATE, TRUNCATE_EXISTING, WRITE}
import scala.util.Using

import zstd.scaladsl._

/** Compresses and decompresses files: `Squeeze (pack|unpack|stream-pack|stream-unpack) FROM TO`. */
object Squeeze {
  def main(args: Array[String]): Unit = {
    val (from, to) = (Path.of(args(1)), Path.of(args(2)))
    val _ = args(0) match {
      case "pack"          => Files.write(to, pack(Files.readAllBytes(from)))
      case "unpack"        => Files.write(to, unpack(Files.readAllBytes(from)))
      case "stream-pack"   => Using.resource(new Pipe(from, to))(_.pack())
      case "stream-unpack" => Using.resource(new Pipe(from, to))(_.unpack())
      case other           => throw new IllegalArgumentException(s"there is no command $other")
    }
  }

  private def pack(data: Array[Byte]): Array[Byte] = {
    val packed = new Array[Byte](Math.toIntExact(Zstd.compressBound(data.length.toLong)))
    packed.take(Zstd.compress(packed, data).toInt)
  }

  /** Needs a frame that states its size, as one that was packed in one shot does. */
  private def unpack(packed: Array[Byte]): Array[Byte] = {
    val data = new Array[Byte](Math.toIntExact(Zstd.getFrameContentSize(packed).get))
    data.take(Zstd.decompress(data, packed).toInt)
  }

  /** Its manager owns the files as well as zstd's contexts. */
  private final class Pipe(from: Path, to: Path) extends AutoCloseable {
    private implicit val manager: Manager = Manager()
    private val source = manager.attach(FileChannel.open(from))
    private val sink = manager.attach(FileChannel.open(to, WRITE, CREATE, TRUNCATE_EXISTING))

    // Direct buffers pass to C without a copy, and each call advances their positions.
    private val input = ByteBuffer.allocateDirect(1 << 16)
    private val output = ByteBuffer.allocateDirect(1 << 16)

    def pack(): Unit = {
      val compressor = Compressor.createCCtx()
      val _ = compressor.setParameter(CompressionParameter.ChecksumFlag, 1)
      val _ = feed(compressor.compressStream2(output, input, EndDirective.Continue))
      while (drained(compressor.compressStream2(output, input.limit(0), EndDirective.End)) > 0) {}
    }

    def unpack(): Unit = {
      val decompressor = Decompressor.createDCtx()
      if (feed(decompressor.decompressStream(output, input)) > 0)
        throw new EOFException("the file ends in the middle of a frame")
    }

    /** Repeats a step until it has read the whole file, and gives its last result. */
    private def feed(step: => Long): Long = {
      var last = 0L
      while (source.read(input.clear()) >= 0) {
        input.flip()
        while (input.hasRemaining) last = drained(step)
      }
      last
    }

    private def drained(result: Long): Long = {
      output.flip()
      while (output.hasRemaining) { val _ = sink.write(output) }
      output.clear()
      result
    }

    override def close(): Unit = manager.close()
  }
}
