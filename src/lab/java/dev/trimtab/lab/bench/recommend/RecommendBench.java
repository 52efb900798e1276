package dev.trimtab.lab.bench.recommend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trimtab.core.model.Failure;
import dev.trimtab.tools.input.UsageCsv;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Times {@code recommend} on a generated file, in a process of its own with a small heap.
 *
 * @param main the program's entry point
 */
public record RecommendBench(int rows, int pods, boolean descending, Class<?> main) {
    public static final int LIVE_PODS = 100;

    private static final String SUFFIX_LETTERS = "2456789bcdfghjklmnpqrstvwxz";
    private static final String HEAP = "-Xmx128m";
    private static final Instant START = Instant.parse("2025-01-06T00:00:00Z");

    public void run(PrintWriter out) throws IOException, InterruptedException {
        Path file = Files.createTempFile("trimtab-bench-", ".csv");
        file.toFile().deleteOnExit();
        write(file);
        long began = System.nanoTime();
        Process process =
                new ProcessBuilder(command(file)).redirectErrorStream(true).start();
        Duration cpu = Duration.ZERO;
        // A process that has ended no longer tells its CPU time.
        while (!process.waitFor(Duration.ofMillis(100))) {
            cpu = process.info().totalCpuDuration().orElse(cpu);
        }
        String result = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.exitValue() != 0) {
            throw new Failure("recommend failed: " + result);
        }
        out.format(
                Locale.ROOT,
                "%s%n%,d rows of %,d pods (%d MiB) with %s: %.1f s and %.1f CPU seconds, start-up included%n",
                result,
                rows,
                Math.min(rows, pods),
                Files.size(file) >> 20,
                HEAP,
                (System.nanoTime() - began) / 1e9,
                cpu.toMillis() / 1e3);
    }

    private void write(Path file) throws IOException {
        Random random = new Random(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(UsageCsv.HEADER + "\n");
            for (int written = 0; written < rows; written++) {
                long row = descending ? rows - 1 - written : written;
                long generation = row * (pods / LIVE_PODS) / rows;
                out.write(START.plusSeconds(row) + "," + podName(generation * LIVE_PODS + row % LIVE_PODS) + ",app,0."
                        + random.nextInt(100, 1000) + "," + random.nextInt(400 << 20, 900 << 20) + "\n");
            }
        }
    }

    /** As a Deployment names its pods, so that all are seen to be of one workload. */
    private static String podName(long number) {
        StringBuilder name = new StringBuilder("web-5d9c7b-");
        for (long rest = number, place = 0; place < 5; place++, rest /= SUFFIX_LETTERS.length()) {
            name.append(SUFFIX_LETTERS.charAt((int) (rest % SUFFIX_LETTERS.length())));
        }
        return name.toString();
    }

    /** This program again, whether it is the native executable, the packaged jar or loose classes. */
    private List<String> command(Path file) {
        List<String> command =
                new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow(), HEAP));
        if (System.getProperty("org.graalvm.nativeimage.imagecode") == null) {
            String classPath = System.getProperty("java.class.path");
            command.add("-XX:+UseSerialGC");
            command.addAll(
                    classPath.endsWith("quarkus-run.jar")
                            ? List.of("-jar", classPath)
                            : List.of("-cp", classPath, main.getName()));
        }
        command.addAll(List.of("recommend", file.toString()));
        return command;
    }
}
