package dev.trimtab.core.coordination;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.math.LongMath;
import dev.trimtab.core.decision.Decision;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Holds what actions are expected to bring about, and what came of those that failed. A scaler records an
 * {@link Expectation} as it acts, judges it in later passes, and asks {@link #holding} before it acts again. So Trimtab
 * comes to rest even where its model of the cluster is wrong. Any thread may call.
 */
public final class Outcomes {
    private static final int GROWTH = 4;
    private static final int CIRCUMSTANCES_KEPT = 8;
    private static final int LONGEST_CLAUSE = 400;
    private static final Duration FAILURES_KEPT = Duration.ofDays(2);

    /** Whoever should have judged an expectation by then has lost its subject. */
    private static final Duration UNJUDGED_KEPT = Duration.ofHours(1);

    /** All that the next leader needs. */
    public record Saved(List<Expectation> open, List<Setback> setbacks) {}

    private final Consumer<Decision> journal;
    private final Duration longestPause;
    private final Map<Attempt, Expectation> open = new LinkedHashMap<>();
    private final Map<Attempt, Setback> setbacks = new LinkedHashMap<>();

    public Outcomes(Consumer<Decision> journal) {
        this(journal, Duration.ofDays(1));
    }

    public Outcomes(Consumer<Decision> journal, Duration longestPause) {
        this.journal = journal;
        this.longestPause = longestPause;
    }

    /** Replaces what was expected of the same attempt. */
    public synchronized void expect(Expectation expectation) {
        open.put(expectation.attempt(), expectation);
    }

    public synchronized Optional<Expectation> open(Attempt attempt) {
        return Optional.ofNullable(open.get(attempt));
    }

    public synchronized List<Expectation> open(Attempt.Kind kind) {
        return open.values().stream()
                .filter(expectation -> expectation.attempt().kind() == kind)
                .toList();
    }

    /** It has worked, so earlier failures no longer count. */
    public synchronized void met(Attempt attempt) {
        open.remove(attempt);
        setbacks.remove(attempt);
    }

    /** The question no longer arises, and nothing was learnt. */
    public synchronized void withdraw(Attempt attempt) {
        open.remove(attempt);
    }

    public void failed(Expectation expectation, String happened, Instant now) {
        failed(expectation, happened, expectation.attempt().kind().firstPause, now);
    }

    /** Each failure in a row makes the pause four times as long. */
    public void failed(Expectation expectation, String happened, Duration firstPause, Instant now) {
        journal.accept(record(expectation, Ascii.truncate(happened, LONGEST_CLAUSE, "..."), firstPause, now)
                .decision(now));
    }

    /** The failure that keeps this attempt from being made again under these circumstances, if one does. */
    public synchronized Optional<Setback> holding(Attempt attempt, String circumstances, Instant now) {
        return Optional.ofNullable(setbacks.get(attempt))
                .filter(setback ->
                        setback.until().isAfter(now) && setback.circumstances().contains(circumstances));
    }

    /** Also those whose pause is over. */
    public synchronized List<Setback> setbacks(Attempt.Kind kind) {
        return setbacks.values().stream()
                .filter(setback -> setback.expectation().attempt().kind() == kind)
                .toList();
    }

    /** Also forgets what is too old to matter. Rescales are many and are judged within a minute, so only their failures are saved. */
    public synchronized Saved save(Instant now) {
        open.values().removeIf(expectation -> expectation.overdue(now.minus(UNJUDGED_KEPT)));
        setbacks.values()
                .removeIf(setback -> setback.until().plus(FAILURES_KEPT).isBefore(now));
        return new Saved(
                open.values().stream()
                        .filter(expectation -> expectation.attempt().kind() != Attempt.Kind.RESCALE)
                        .toList(),
                List.copyOf(setbacks.values()));
    }

    /** What this process has found out meanwhile wins. */
    public synchronized void restore(Saved saved) {
        saved.open().forEach(expectation -> open.putIfAbsent(expectation.attempt(), expectation));
        saved.setbacks()
                .forEach(setback -> setbacks.putIfAbsent(setback.expectation().attempt(), setback));
    }

    private synchronized Setback record(Expectation expectation, String happened, Duration firstPause, Instant now) {
        Attempt attempt = expectation.attempt();
        Optional<Setback> last = Optional.ofNullable(setbacks.remove(attempt));
        int before = last.map(Setback::failures).orElse(0);
        Duration grown = before == 0
                ? firstPause
                : Comparators.max(firstPause, Duration.ofSeconds(1))
                        .multipliedBy(LongMath.pow(GROWTH, Math.clamp(before, 0, 10)));
        List<String> circumstances = Stream.concat(
                        Stream.of(expectation.circumstances()),
                        last.stream().flatMap(setback -> setback.circumstances().stream()))
                .distinct()
                .limit(CIRCUMSTANCES_KEPT)
                .toList();
        Setback setback = new Setback(
                expectation,
                happened,
                before + 1,
                circumstances,
                now.plus(Collections.min(List.of(grown, attempt.kind().longestPause, longestPause))));
        open.remove(attempt);
        setbacks.put(attempt, setback);
        return setback;
    }
}
