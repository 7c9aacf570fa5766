package example;

import example.zlib.Zlib;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Prints the CRC-32 of each file. */
public final class Checksum {
    private Checksum() {}

    public static void main(String[] files) throws IOException {
        for (String file : files) {
            System.out.printf("%08x %s%n", Zlib.crc32(0, Files.readAllBytes(Path.of(file))), file);
        }
    }
}
