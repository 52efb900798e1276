package dev.trimtab.lab.bench.cluster.measure;

import com.google.common.base.CharMatcher;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The processes of one contender, as Linux accounts for them. Each figure is their sum, and memory is resident, in MiB. */
public record Processes(List<ChildProcess> children) {
    public double memory() {
        return status("VmRSS:");
    }

    /** The part that is not read from a file, and that the kernel so cannot take back. */
    public double anonymousMemory() {
        return status("RssAnon:");
    }

    /** Since the start, or since {@link #forgetPeak}. */
    public double peakMemory() {
        return status("VmHWM:");
    }

    public void forgetPeak() {
        for (ChildProcess child : children) {
            try {
                Files.writeString(file(child, "clear_refs"), "5");
            } catch (IOException e) {
                throw unreadable(child, e);
            }
        }
    }

    public Duration cpu() {
        children.forEach(ChildProcess::requireAlive);
        return children.stream()
                .map(child -> ProcessHandle.of(child.pid())
                        .flatMap(handle -> handle.info().totalCpuDuration())
                        .orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);
    }

    private double status(String field) {
        double kibibytes = 0;
        for (ChildProcess child : children) {
            try (Stream<String> lines = Files.lines(file(child, "status"))) {
                kibibytes += Long.parseLong(CharMatcher.inRange('0', '9')
                        .retainFrom(lines.filter(line -> line.startsWith(field))
                                .findFirst()
                                .orElseThrow(() -> new IOException("it has no " + field))));
            } catch (IOException e) {
                throw unreadable(child, e);
            }
        }
        return kibibytes / 1024;
    }

    private static Path file(ChildProcess child, String name) {
        return Path.of("/proc", Long.toString(child.pid()), name);
    }

    private static Failure unreadable(ChildProcess child, IOException cause) {
        child.requireAlive();
        return new Failure("memory is read from Linux's /proc, which failed: " + cause.getMessage(), cause);
    }
}
