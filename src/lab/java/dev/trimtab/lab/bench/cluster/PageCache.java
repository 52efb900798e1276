package dev.trimtab.lab.bench.cluster;

import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Linux maps a cached file in pieces as large as those in which it was read. So a program that has just been copied or
 * packed shows tens of mebibytes more resident memory than one that starts from the disk.
 */
final class PageCache {
    private PageCache() {}

    static void evict(Workspace workspace, String program) {
        for (List<String> command :
                List.of(List.of("sync", program), List.of("dd", "if=" + program, "iflag=nocache", "count=0"))) {
            ChildProcess child = workspace.start(command.getFirst(), command, Map.of());
            if (child.awaitExit(Duration.ofMinutes(1)) != 0) {
                throw new Failure("cannot drop " + program + " from the page cache: " + child.tail(1));
            }
        }
    }
}
