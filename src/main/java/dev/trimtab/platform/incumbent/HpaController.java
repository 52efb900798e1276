package dev.trimtab.platform.incumbent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether Kubernetes' HPA controller is on. A managed cluster does not show its flags, and under steady load
 * it writes nothing. But it puts back a status that has been changed, so Trimtab changes one message and waits.
 */
public final class HpaController implements Source {
    private final Informer<HpaStatusWriters> hpas;
    private final Writes writes;
    private final Duration patience;

    /** The latest foreign write at the time when we found ourselves alone; null while we have not. */
    private @Nullable Instant aloneAfter;

    private @Nullable Instant probeSeen;
    private Instant nextProbe = Instant.EPOCH;
    private volatile Optional<String> doubt = Optional.of("Kubernetes' HPA controller is being looked for");

    /** The period is the one at which that controller would look at each HPA. */
    public HpaController(Informer<HpaStatusWriters> hpas, Writes writes, Duration syncPeriod) {
        this.hpas = hpas;
        this.writes = writes;
        this.patience = syncPeriod.multipliedBy(2).plusSeconds(3);
    }

    /** Empty once no other controller acts on HPAs. */
    @Override
    public Optional<String> waitingFor() {
        return doubt;
    }

    /** Call it every second or so. Returns why HPAs are left alone, if another controller has written to them. */
    public synchronized Optional<String> check(Instant now) {
        if (!hpas.synced()) {
            return Optional.empty();
        }
        List<HpaStatusWriters> all = hpas.all();
        Optional<HpaStatusWriters.Foreign> foreign = HpaStatusWriters.latestForeign(all);
        Instant theirs = foreign.map(HpaStatusWriters.Foreign::time).orElse(Instant.EPOCH);
        boolean probeStands = all.stream().anyMatch(hpa -> hpa.probe().isAfter(theirs));
        probeSeen = probeStands ? Objects.requireNonNullElse(probeSeen, now) : null;
        boolean alone = (aloneAfter != null && !theirs.isAfter(aloneAfter))
                || all.stream().anyMatch(hpa -> hpa.own().isAfter(theirs))
                || (probeSeen != null && !probeSeen.plus(patience).isAfter(now));
        aloneAfter = alone ? theirs : null;
        if (alone || all.isEmpty()) {
            doubt = alone ? Optional.empty() : Optional.of("there is no HPA yet");
            return Optional.empty();
        }
        if (!probeStands && !nextProbe.isAfter(now)) {
            nextProbe = now.plus(patience.multipliedBy(2));
            probe(
                    Collections.min(all, Comparator.comparing(HpaStatusWriters::hpa))
                            .hpa(),
                    now);
        }
        Optional<String> rival = foreign.map(write -> "Another controller acts on HPAs: " + write);
        doubt = rival.or(() -> Optional.of("it first makes sure that Kubernetes' HPA controller is off, which takes "
                + Durations.format(patience)));
        return rival;
    }

    private void probe(Key hpa, Instant now) {
        ObjectNode patch = Json.object();
        patch.withArray("/status/conditions")
                .addObject()
                .put("type", "AbleToScale")
                .put("status", "True")
                .put("reason", "CheckingForOtherControllers")
                .put("message", "Trimtab takes over unless another controller replaces this message of " + now);
        WriteResult outcome = writes.patch(
                Kind.HPA, hpa, "status?fieldManager=" + HpaStatusWriters.PROBE_MANAGER, Patch.strategic(patch));
        if (outcome instanceof WriteResult.Failed) {
            throw new Failure("cannot write the status of " + Kind.HPA.kind() + " " + hpa + ": " + outcome.problem());
        }
    }
}
