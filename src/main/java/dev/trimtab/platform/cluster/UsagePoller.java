package dev.trimtab.platform.cluster;

import dev.trimtab.core.model.PackedUsage;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Usage;
import dev.trimtab.platform.cluster.decode.PodUsages;
import io.smallrye.mutiny.Multi;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Reads the metrics API once for all scalers, stores the result in the view and announces it. A poll reads every pod of
 * the cluster, so one that nobody would use is left out.
 */
public final class UsagePoller {

    /** Somebody who reads usage while {@code reads}, and would take a new poll while {@code due} too. */
    private record Reader(BooleanSupplier reads, BooleanSupplier due) {}

    private final Cluster cluster;
    private final InstantSource clock;
    private final Broadcast<Usage> polls = new Broadcast<>();
    private final List<Reader> readers = new CopyOnWriteArrayList<>();
    private final AtomicBoolean askedFor = new AtomicBoolean();

    /** Whether the timer's latest turn brought a poll. */
    private volatile boolean current;

    public UsagePoller(Cluster cluster, InstantSource clock) {
        this.cluster = cluster;
        this.clock = clock;
    }

    /** For a reader of every poll. */
    public void neededWhile(BooleanSupplier reads) {
        neededWhile(reads, () -> true);
    }

    /** For a reader that is content with the last poll until it says that another is due. */
    public void neededWhile(BooleanSupplier reads, BooleanSupplier due) {
        readers.add(new Reader(reads, due));
    }

    /** Each poll, also one that failed. */
    public Multi<Usage> polls() {
        return polls.stream();
    }

    public void onPoll(Consumer<Usage> listener) {
        polls.listen(listener);
    }

    /**
     * Whether the view's usage is as recent as the timer allows. If not, a reader that has just come need not wait for
     * the timer: a poll begins on the executor.
     */
    public boolean requireCurrent(Executor executor) {
        boolean already = current;
        if (!already && askedFor.compareAndSet(false, true)) {
            executor.execute(() -> {
                try {
                    pollUnlessCurrent();
                } finally {
                    askedFor.set(false);
                }
            });
        }
        return already;
    }

    /** The timer's turn. */
    public synchronized void poll() {
        List<Reader> reading =
                readers.stream().filter(reader -> reader.reads().getAsBoolean()).toList();
        if (reading.stream().noneMatch(reader -> reader.due().getAsBoolean())) {
            current = false;
            if (reading.isEmpty()) {
                cluster.view().usage(Usage.NOT_YET);
            }
            return;
        }
        read();
    }

    private synchronized void pollUnlessCurrent() {
        if (!current) {
            read();
        }
    }

    /** One poll of a namespace, or of all for an empty one. */
    public static Usage read(ApiServer api, String namespace, Table<Pod> pods, InstantSource clock) {
        PackedUsage.Builder samples = new PackedUsage.Builder(pods.size());
        PodUsages decoder = new PodUsages(pods);
        Reply reply = api.parseList(
                Query.all(Kind.POD_METRICS).in(namespace),
                item -> decoder.read(item).ifPresent(samples::add));
        return reply.ok()
                ? new Usage(clock.instant(), samples.build(), null)
                : Usage.failed(
                        clock.instant(), "the metrics API (metrics.k8s.io) is not available: " + reply.problem());
    }

    private void read() {
        Usage usage = read(cluster.api(), "", cluster.view().pods(), clock);
        cluster.view().usage(usage);
        current = true;
        polls.send(usage);
    }
}
