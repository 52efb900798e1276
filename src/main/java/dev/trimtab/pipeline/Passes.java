package dev.trimtab.pipeline;

import dev.trimtab.cluster.Source;
import dev.trimtab.decision.Action;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Failure;
import dev.trimtab.reporting.Journal;
import dev.trimtab.threads.Pulse;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs one pipeline's passes and reports on them: their decisions, their failures, and what they wait for. */
final class Passes<K> {
    private static final Logger LOG = Logger.getLogger(Passes.class);

    private final Scaler scaler;
    private final String name;
    private final Source needs;
    private final Pass<K> pass;
    private final Journal journal;
    private final Timer reaction;
    private final Duration patience;
    private final InstantSource clock;

    /** What was last reported as missing: empty for nothing, null before the first report. */
    private @Nullable String reported;

    Passes(
            Scaler scaler,
            String name,
            Source needs,
            Pass<K> pass,
            Journal journal,
            Timer reaction,
            Duration patience,
            InstantSource clock) {
        this.patience = patience;
        this.scaler = scaler;
        this.name = name;
        this.needs = needs;
        this.pass = pass;
        this.journal = journal;
        this.reaction = reaction;
        this.clock = clock;
    }

    /** Whether passes may run. A change of the answer, or of its cause, is journalled. */
    synchronized boolean ready() {
        Optional<String> missing = needs.waitingFor();
        if (!missing.orElse("").equals(reported)) {
            reported = missing.orElse("");
            journal.forget(scaler, Decision.wholeScaler(scaler).id(), name);
            journal.record(missing.map(what -> hold(CommonReason.WAITING, "The " + name + " waits: " + what))
                    .orElseGet(() -> hold(CommonReason.RUNNING, "The " + name + " is running")));
        }
        return missing.isEmpty();
    }

    void run(K key, long dueNanos, Consumer<Pass.Result> then) {
        Pulse.during("a pass of the " + name, patience, () -> then.accept(run(key, dueNanos)));
    }

    private Pass.Result run(K key, long dueNanos) {
        try {
            Pass.Result result = pass.run(key, clock.instant());
            journal.record(result.decisions());
            if (result.decisions().stream().anyMatch(decision -> decision.action() != Action.HOLD)) {
                reaction.record(System.nanoTime() - dueNanos, TimeUnit.NANOSECONDS);
            }
            return result;
        } catch (RuntimeException e) {
            LOG.debugf(e, "The %s failed on %s", name, key);
            synchronized (this) {
                // The scaler's standing answer is "running" again once the next pass begins.
                reported = null;
            }
            journal.record(hold(
                            CommonReason.PASS_FAILED,
                            "The " + name + " failed on " + key + " and will retry: "
                                    + (e instanceof Failure ? e.getMessage() : e))
                    .asWarning());
            return Pass.Result.NOTHING.andRetry();
        }
    }

    private Decision hold(CommonReason reason, String message) {
        return Decision.hold(clock.instant(), scaler, Decision.wholeScaler(scaler), reason, message)
                .onTopic(name);
    }
}
