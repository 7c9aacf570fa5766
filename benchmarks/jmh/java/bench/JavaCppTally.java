package bench;

import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.annotation.ByPtrPtr;
import org.bytedeco.javacpp.annotation.Const;
import org.bytedeco.javacpp.annotation.NoException;
import org.bytedeco.javacpp.annotation.Opaque;
import org.bytedeco.javacpp.annotation.Platform;

/** The declarations from which JavaCPP generates and compiles its JNI code. */
@Platform(cinclude = "tally.h", link = "tally")
@NoException
public class JavaCppTally {
    static {
        Loader.load();
    }

    /** A handle. */
    @Opaque
    public static class tally_counter extends Pointer {}

    public static native int tally_add(int a, int b);

    public static native int tally_initial(String text);

    public static native int tally_counter_new(long value, @ByPtrPtr tally_counter out);

    public static native void tally_counter_free(tally_counter counter);

    public static native long tally_counter_value(@Const tally_counter counter);
}
