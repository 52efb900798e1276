package dev.trimtab.tools.simulation.world;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.tools.simulation.scenario.ContainerLoad;
import dev.trimtab.tools.simulation.scenario.Curve;
import dev.trimtab.tools.simulation.scenario.ScenarioObjects;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A workload with its pods and its load. */
public final class App {
    /**
     * One step of a workload. CPU is in millicores and memory in bytes.
     *
     * @param serving the CPU that its Ready pods request
     * @param requested the same for all that have a node
     */
    public record Sample(
            int pods,
            int ready,
            int pending,
            double demand,
            long serving,
            long requested,
            double memoryUsed,
            long memoryRequested) {
        /** To the millicore, in which requests are given. */
        public boolean underProvisioned() {
            return Math.round(demand) > serving;
        }
    }

    final ScenarioObjects.Deployed deployed;
    final List<ContainerLoad> loads;
    final Duration startup;
    /** Oldest first. */
    final List<Replica> pods = new ArrayList<>();

    private final Interner<PodSpec> specs = Interners.newWeakInterner();

    Workload.Template template;
    int replicas;
    int revision = 1;
    int serial;
    /** Whether its controller has something to look at. */
    boolean changed = true;

    Sample sample = new Sample(0, 0, 0, 0, 0, 0, 0, 0);

    App(ScenarioObjects.Deployed deployed, List<ContainerLoad> loads) {
        this.deployed = deployed;
        this.loads = loads;
        this.startup = loads.stream()
                .map(ContainerLoad::startup)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        this.template = deployed.workload().template();
        this.replicas = deployed.workload().replicas();
    }

    public Ref ref() {
        return deployed.workload().ref();
    }

    public List<ContainerLoad> loads() {
        return loads;
    }

    /** A custom or external metric of the workload. */
    public Optional<Curve> metric(String name) {
        return loads.stream()
                .flatMap(load -> Stream.ofNullable(load.metrics().get(name)))
                .findFirst();
    }

    public Sample sample() {
        return sample;
    }

    /** What its newest pod runs with. */
    public Resources size() {
        return (pods.isEmpty() ? template.spec() : pods.getLast().running).requests();
    }

    public void scale(int count) {
        replicas = count;
        changed = true;
    }

    /** Begins a rollout, also where the spec stays the same. */
    public void rollOut(UnaryOperator<PodSpec> change) {
        template = new Workload.Template(template.labels(), template.annotations(), change.apply(template.spec()));
        revision++;
        changed = true;
    }

    /** The instance of this spec that its pods have already, if they do. */
    PodSpec shared(PodSpec spec) {
        return specs.intern(spec);
    }

    boolean is(WorkloadKind kind) {
        return ref().kind().equals(kind.kind());
    }

    /** Without those that have been taken from their ReplicaSet. */
    List<Replica> owned() {
        return pods.stream().anyMatch(replica -> replica.pod.surging())
                ? pods.stream().filter(replica -> !replica.pod.surging()).toList()
                : pods;
    }

    int ownedAndReady() {
        return (int) owned().stream().filter(replica -> replica.pod.ready()).count();
    }

    int ready() {
        int ready = 0;
        for (Replica replica : pods) {
            ready += replica.pod.ready() ? 1 : 0;
        }
        return ready;
    }

    /** Of its next pod. */
    Map<String, String> labels() {
        return is(WorkloadKind.DEPLOYMENT)
                ? ImmutableMap.<String, String>builder()
                        .putAll(template.labels())
                        .put(SurgeMark.LABEL, "r" + revision)
                        .buildKeepingLast()
                : template.labels();
    }
}
