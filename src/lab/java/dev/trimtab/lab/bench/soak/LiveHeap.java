package dev.trimtab.lab.bench.soak;

import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Samples what is left of a leader's heap after a full collection. */
final class LiveHeap {
    private static final Pattern TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

    private final Workspace workspace;
    private final Map<Long, List<Long>> byProcess = new HashMap<>();
    private boolean measurable = true;

    LiveHeap(Workspace workspace) {
        this.workspace = workspace;
    }

    void sample(ChildProcess leader) {
        ProcessHandle.of(leader.pid())
                .flatMap(process -> process.info().command())
                .map(Path::of)
                .ifPresent(program -> {
                    Path jcmd = program.resolveSibling("jcmd");
                    measurable = program.endsWith("java") && Files.isExecutable(jcmd);
                    if (measurable) {
                        ask(jcmd, leader.pid());
                    }
                });
    }

    /** Those of the leader that lived longest, or null if leaders cannot be measured. */
    @Nullable
    List<Long> samples() {
        return measurable
                ? byProcess.values().stream()
                        .max(Comparator.comparingInt(List::size))
                        .orElse(List.of())
                : null;
    }

    private void ask(Path jcmd, long pid) {
        ChildProcess histogram = workspace.start(
                "jcmd",
                List.of(jcmd.toString(), "-J-XX:TieredStopAtLevel=1", Long.toString(pid), "GC.class_histogram"),
                Map.of());
        histogram.awaitExit(Patience.LIMIT);
        Matcher total = TOTAL.matcher(histogram.log());
        if (total.find()) {
            byProcess.computeIfAbsent(pid, _ -> new ArrayList<>()).add(Long.parseLong(total.group(1)));
        }
    }
}
