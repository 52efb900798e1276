package dev.trimtab.platform.pipeline;

import com.google.common.collect.Comparators;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.threads.Pulse;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs one pipeline's passes and reports on them: their decisions, their failures, and what they wait for. */
final class PassRunner<K> {
    private static final Logger LOG = Logger.getLogger(PassRunner.class);

    private final Pipelines.Passes passes;
    private final Pass<K> pass;
    private final Journal journal;
    private final Timer reaction;
    private final InstantSource clock;

    /** What was last reported as missing: empty for nothing, null before the first report. */
    private @Nullable String reported;

    /** When passes could last begin again. Waiting for sources does not count as reaction time. */
    private Instant readySince = Instant.EPOCH;

    PassRunner(Pipelines.Passes passes, Pass<K> pass, Journal journal, MeterRegistry metrics, InstantSource clock) {
        this.passes = passes;
        this.pass = pass;
        this.journal = journal;
        this.clock = clock;
        this.reaction = Timer.builder("trimtab.reaction")
                .description("From the event that made a pass due to the end of a pass that acted")
                .tag("scaler", passes.scaler().label())
                .serviceLevelObjectives(LongStream.of(10, 50, 100, 250, 500, 1_000, 2_500, 10_000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(metrics);
    }

    /** Whether passes may run. A change of the answer, or of its cause, is journalled. */
    synchronized boolean ready() {
        Optional<String> missing = passes.sources().waitingFor();
        if (!missing.orElse("").equals(reported)) {
            reported = missing.orElse("");
            readySince = clock.instant();
            journal.forget(
                    passes.scaler(), Decision.wholeScaler(passes.scaler()).id(), passes.name());
            journal.record(missing.map(what -> hold(CommonReason.WAITING, "waits: " + what))
                    .orElseGet(() -> hold(CommonReason.RUNNING, "is running")));
        }
        return missing.isEmpty();
    }

    void run(Due<K> due) {
        Pulse.during("a pass of the " + passes.name(), passes.patience(), () -> {
            Duration waited = due.begin();
            Pass.Result result = attempt(due.key(), waited);
            Duration delay = Stream.concat(
                            Decision.nextChange(result.decisions()).stream(), Stream.ofNullable(result.wake()))
                    .min(Comparator.naturalOrder())
                    .map(time -> Duration.between(clock.instant(), time))
                    .orElse(null);
            if (result.gone()) {
                due.gone();
            } else if (result.retry()) {
                due.failed(delay);
            } else {
                due.done(delay);
            }
        });
    }

    private Pass.Result attempt(K key, Duration waited) {
        try {
            Instant now = clock.instant();
            Pass.Result result = pass.run(key, now);
            journal.record(result.decisions());
            if (result.decisions().stream().anyMatch(decision -> decision.action() != Action.HOLD)) {
                recordReaction(now.minus(waited));
            }
            return result;
        } catch (RuntimeException e) {
            LOG.debugf(e, "The %s failed on %s", passes.name(), key);
            synchronized (this) {
                // The scaler is reported as running again once the next pass begins.
                reported = null;
            }
            journal.record(hold(
                            CommonReason.PASS_FAILED,
                            "failed on " + key + " and will retry: " + (e instanceof Failure ? e.getMessage() : e))
                    .asWarning());
            return Pass.Result.NOTHING.andRetry();
        }
    }

    private synchronized void recordReaction(Instant due) {
        reaction.record(Duration.between(Comparators.max(due, readySince), clock.instant()));
    }

    private Decision hold(CommonReason reason, String predicate) {
        return Decision.hold(
                        clock.instant(),
                        passes.scaler(),
                        Decision.wholeScaler(passes.scaler()),
                        reason,
                        "The " + passes.name() + " " + predicate)
                .onTopic(passes.name());
    }
}
