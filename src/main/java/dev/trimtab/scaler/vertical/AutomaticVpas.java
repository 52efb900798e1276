package dev.trimtab.scaler.vertical;

import com.google.common.base.Ascii;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Namespace;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.spec.UpdateMode;
import dev.trimtab.scaler.vertical.spec.VerticalLabel;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.target.Targets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which VPAs the label {@code trimtab.dev/vertical} calls for, and which of ours it no longer does. */
public record AutomaticVpas(FeatureGates gates) {
    public static final String TOPIC = "label";

    /** What is to become of one workload's VPA. The mode is spelled as in a VPA. */
    public sealed interface Step {
        record Create(Ref workload, String mode) implements Step {}

        record SetMode(Vpa vpa, String mode) implements Step {}

        record Remove(Vpa vpa, String why) implements Step {}

        record Hold(Ref workload, String why) implements Step {}
    }

    /**
     * For the workloads of one namespace.
     *
     * @param unreadable one of its VPAs that cannot be read, and so may have any target
     */
    public List<Step> of(Namespace namespace, List<Workload> workloads, List<Vpa> vpas, Optional<Key> unreadable) {
        ListMultimap<Ref.Id, Vpa> byTarget =
                Multimaps.index(vpas, vpa -> vpa.target().id());
        Set<Key> taken = vpas.stream().map(Vpa::key).collect(Collectors.toSet());
        return workloads.stream()
                .filter(AutomaticVpas::topmost)
                .flatMap(workload -> {
                    Optional<String> obstacle = unreadable
                            .map(key -> "VPA " + key + " cannot be read, and may be meant for it")
                            .or(() -> Optional.of(VerticalLabel.vpaFor(workload.ref()))
                                    .filter(taken::contains)
                                    .map(key -> "VPA " + key + " has another target"));
                    List<Vpa> theirs = Stream.concat(Stream.of(workload.ref()), Stream.ofNullable(workload.owner()))
                            .flatMap(ref -> byTarget.get(ref.id()).stream())
                            .toList();
                    return step(
                            workload.ref(),
                            workload.labels()
                                    .getOrDefault(
                                            VerticalLabel.KEY,
                                            namespace.labels().getOrDefault(VerticalLabel.KEY, VerticalLabel.OPT_OUT)),
                            theirs,
                            obstacle)
                            .stream();
                })
                .toList();
    }

    private Optional<Step> step(Ref workload, String label, List<Vpa> vpas, Optional<String> obstacle) {
        Optional<Vpa> ours = vpas.stream().filter(Vpa::automatic).findFirst();
        Optional<Vpa> own = vpas.stream().filter(vpa -> !vpa.automatic()).findFirst();
        if (own.isPresent()) {
            return ours.map(vpa -> new Step.Remove(
                    vpa, workload + " has VPA " + own.get().key().name() + " of its own"));
        }
        if (Ascii.equalsIgnoreCase(label, VerticalLabel.OPT_OUT)) {
            return ours.map(vpa -> new Step.Remove(vpa, "no label " + VerticalLabel.KEY + " asks for it"));
        }
        String mode = VerticalLabel.modeOf(label).orElse(null);
        if (mode == null) {
            return Optional.of(new Step.Hold(
                    workload,
                    "'" + label + "' is not one of " + String.join(", ", VerticalLabel.MODES.keySet()) + " and "
                            + VerticalLabel.OPT_OUT));
        }
        if (ours.isEmpty()) {
            return Optional.of(obstacle.<Step>map(why -> new Step.Hold(workload, why))
                    .orElseGet(() -> new Step.Create(workload, mode)));
        }
        UpdateMode wanted = VerticalLabel.MODES.get(mode);
        UpdateMode read =
                wanted == UpdateMode.IN_PLACE_OR_RECREATE && !gates.inPlaceOrRecreate() ? UpdateMode.RECREATE : wanted;
        return ours.filter(vpa -> vpa.update().mode() != read).map(vpa -> new Step.SetMode(vpa, mode));
    }

    /** A Job ends before it has a history, and a ReplicaSet with an owner is one revision of something else. */
    public static boolean topmost(Workload workload) {
        Ref owner = workload.owner();
        return switch (WorkloadKind.named(workload.ref().kind()).orElseThrow()) {
            case JOB -> false;
            case REPLICA_SET, REPLICATION_CONTROLLER -> owner == null;
            case DEPLOYMENT, STATEFUL_SET, DAEMON_SET, CRON_JOB -> owner == null || !Targets.builtIn(owner);
        };
    }
}
