package dev.trimtab.tools.simulation.world;

import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Resources;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One pod, and what its kubelet knows of it. */
final class Replica {
    final App app;
    final int revision;
    Pod pod;
    /** What it runs with, which differs from the pod's spec while a resize is deferred. */
    PodSpec running;

    long cpuMillis;
    long memoryBytes;
    /** When it will be Ready; null if it is, or has no node. */
    @Nullable
    Instant readyAt;

    Instant started;
    int crashesInARow;

    Replica(App app, Pod pod) {
        this.app = app;
        this.revision = app.revision;
        this.pod = pod;
        this.running = pod.spec();
        this.started = pod.created();
        runWith(pod.spec());
    }

    void runWith(PodSpec spec) {
        running = spec;
        Resources requests = spec.requests();
        cpuMillis = requests.cpuMillis();
        memoryBytes = requests.memoryBytes();
    }
}
