package dev.trimtab.platform.reporting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JournalTest {
    private static final Ref NODE = Kind.NODE.ref(Key.clusterWide("n1"), "u1");

    private final Journal journal = new Journal(Set.of());

    @Test
    void aHoldIsRecordedOnlyWhenItsReasonChangesButItsNumbersStayCurrent() {
        journal.record(hold(0, CommonReason.WAITING, "9m left"));
        journal.record(hold(1, CommonReason.WAITING, "8m left"));
        assertThat(journal.after(0)).hasSize(1);
        assertThat(journal.latest()).extracting(Decision::message).containsExactly("8m left");
        journal.record(hold(2, CommonReason.PAUSED, "paused"));
        assertThat(journal.after(1))
                .extracting(entry -> entry.decision().message())
                .containsExactly("paused");
    }

    @Test
    void aRepeatedAnswerHasTheTimeAndTheFactsOfTheLatestPass() {
        journal.record(hold(0, CommonReason.WAITING, "same").with("pods", 1));
        Decision again = hold(1, CommonReason.WAITING, "same").with("pods", 1);
        journal.record(again);
        assertThat(journal.latest()).containsExactly(again);

        Decision otherFacts = hold(2, CommonReason.WAITING, "same").with("pods", 2);
        journal.record(otherFacts);
        assertThat(journal.latest()).containsExactly(otherFacts);
    }

    @Test
    void eachActionIsRecordedUnlessWeOnlyObserve() {
        Journal observer = new Journal(Set.of(Scaler.values()));
        Decision drain = Decision.of(Instant.EPOCH, Scaler.NODES, NODE, Action.DRAIN, CommonReason.RUNNING, "drain");
        journal.record(List.of(drain, drain));
        observer.record(List.of(drain, drain));
        assertThat(journal.after(0)).hasSize(2);
        assertThat(observer.after(0)).hasSize(1);
    }

    @Test
    void aLastingWarningIsAnnouncedAgainBeforeItsEventExpires() {
        List<Decision> notices = new ArrayList<>();
        journal.onNotice(notices::add);
        IntStream.range(0, 45)
                .forEach(minute -> journal.record(
                        hold(minute, CommonReason.WAITING, "same").asWarning()));
        assertThat(notices).hasSize(2);
    }

    @Test
    void memoryIsBounded() {
        for (int i = 0; i < Journal.SUBJECTS + 100; i++) {
            journal.record(Decision.hold(
                    Instant.EPOCH, Scaler.NODES, Kind.POD.ref(new Key("n", "p" + i), ""), CommonReason.WAITING, "x"));
        }
        assertThat(journal.after(0)).hasSize(Journal.FEED_SIZE);
        assertThat(journal.latest()).hasSize(Journal.SUBJECTS);
    }

    private static Decision hold(int minute, Reason reason, String message) {
        return Decision.hold(Instant.EPOCH.plus(Duration.ofMinutes(minute)), Scaler.NODES, NODE, reason, message);
    }

    @Test
    void whatAnObserverWouldDoIsNeverWordedAsDone() {
        Journal observer = new Journal(Set.of(Scaler.NODES));
        for (Action action : EnumSet.complementOf(EnumSet.of(Action.HOLD, Action.CHECK, Action.FORECAST))) {
            observer.record(
                    Decision.of(Instant.EPOCH, Scaler.NODES, NODE, action, CommonReason.RUNNING, "It was done"));

            assertThat(observer.latest())
                    .singleElement()
                    .satisfies(decision -> assertThat(decision.message()).startsWith("Would "));
        }
    }
}
