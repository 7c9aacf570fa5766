import constructs.internal.Transport;
import constructs.raw.C;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** Prints the transport, a direct call and a call through the shim; given an argument, in two class loaders. */
public final class Hello {
    private Hello() {}

    public static void main(String[] arguments) throws Exception {
        System.out.println(Transport.CURRENT.name());
        for (IntSupplier call : List.<IntSupplier>of(C::case_pasted, C::case_inline_calling)) {
            try {
                System.out.println(call.getAsInt());
            } catch (UnsatisfiedLinkError failure) {
                System.out.println(failure.getMessage());
            }
        }
        if (arguments.length > 0) {
            List<URL> urls = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
                urls.add(new File(entry).toURI().toURL());
            }
            ClassLoader second = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            second.loadClass("Hello").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }
}
