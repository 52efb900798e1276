package dev.trimtab.cli;

import io.quarkus.runtime.ImageMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.graalvm.nativeimage.ProcessProperties;

/** The native executable's young generation is sized for the controller, and can be changed only as a process starts. */
final class NativeHeap {
    private static final String SMALL = "trimtab.small-heap";

    private NativeHeap() {}

    /** Replaces this process with itself, with the heap of a sidecar. Returns if it has that already, or is a JVM. */
    static void restartSmall(List<String> commandLine) {
        if (ImageMode.current() == ImageMode.NATIVE_RUN && !Boolean.getBoolean(SMALL) && !commandLine.isEmpty()) {
            List<String> words = new ArrayList<>(commandLine);
            words.addAll(1, List.of("-Xmn1m", "-D" + SMALL + "=true"));
            ProcessProperties.exec(Path.of("/proc/self/exe"), words.toArray(String[]::new));
        }
    }
}
