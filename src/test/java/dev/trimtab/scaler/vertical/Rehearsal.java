package dev.trimtab.scaler.vertical;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Usage;
import dev.trimtab.core.scheduling.SchedulerPlacements;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.vertical.admission.Sized;
import dev.trimtab.scaler.vertical.live.BoostJson;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaReader;
import dev.trimtab.scaler.vertical.target.CustomOwner;
import dev.trimtab.scaler.vertical.updater.Command;
import dev.trimtab.scaler.vertical.updater.UpdaterContext;
import dev.trimtab.testing.Builders;
import dev.trimtab.testing.MiniCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The scaler on a virtual clock, with Deployment {@code app} whose evicted pods are replaced at once. */
public final class Rehearsal extends MiniCluster {
    public static final Key APP = new Key("default", "app");
    /** Most rules are easier to see where shrinking needs no history. */
    static final VerticalConfig AT_ONCE = VerticalConfig.DEFAULT.withHistoryToShrink(Duration.ZERO);

    static final Ref REPLICA_SET = new Ref("apps/v1", "ReplicaSet", new Key("default", "app-1"), "");

    final Table<Vpa> vpas = new Table<>();
    final List<Command> commands = new ArrayList<>();
    final List<Decision> decisions = new ArrayList<>();
    final Coordination coordination;
    final VerticalScaler scaler;
    Instant now = Instant.parse("2025-01-06T07:13:00Z");
    Optional<Brakes.Brake> brake = Optional.empty();
    Optional<String> webhookProblem = Optional.empty();
    boolean webhookWorks = true;
    boolean becomesReady = true;
    Function<Command, Command.Result> api = _ -> Command.Result.DONE;
    /** Millicores of each pod; negative for no metrics. */
    long cpu = -1;

    long memory = 1 << 20;
    private int created;

    Rehearsal() {
        this(AT_ONCE, false, 50);
    }

    Rehearsal(VerticalConfig config, boolean observing, int maxDisruptions) {
        coordination =
                new Coordination(new Disruptions(view, maxDisruptions), () -> brake, new Outcomes(decisions::add));

        UpdaterContext.Ports ports = new UpdaterContext.Ports(
                new SchedulerPlacements(view, _ -> Optional.of(storage)), BoostJson::restore, () -> webhookProblem);
        scaler = new VerticalScaler(
                config,
                view,
                vpas,
                coordination,
                new VerticalScaler.Ports(
                        _ -> Optional.of(new CustomOwner.NotScalable()), coordination.nodeShapes(), ports, observing));
        node("node", "100", "400Gi");
    }

    Rehearsal add(String yaml) {
        Json.documents(yaml).forEach(object -> Views.put(view, object));
        return this;
    }

    Rehearsal node(String name, String cores, String bytes) {
        node(name, Builders.capacity("cpu: '%s', memory: %s".formatted(cores, bytes)));
        return this;
    }

    Rehearsal deploy(int replicas, String resources) {
        return deployContainers(replicas, "{name: main, resources: " + resources + "}");
    }

    Rehearsal deployContainers(int replicas, String containers) {
        String spec =
                "{replicas: %d, selector: {matchLabels: {app: app}}, template: {metadata: {labels: {app: app}}, spec: {containers: [%s]}}}"
                        .formatted(replicas, containers);
        add("{kind: Deployment, metadata: {namespace: default, name: app}, spec: " + spec + "}");
        add(
                "{kind: ReplicaSet, metadata: {namespace: default, name: app-1, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: app, controller: true}]}, spec: "
                        + spec + "}");
        pods().stream().skip(replicas).forEach(pod -> view.pods().put(pod.key(), null));
        IntStream.range(pods().size(), replicas).forEach(_ -> createPod());
        return this;
    }

    Rehearsal vpa(String spec) {
        return vpa("app", spec, "{}");
    }

    /** Another recommender's VPA, whose bounds equal this target for container {@code main}. */
    Rehearsal fixed(String updatePolicy, String target) {
        return fixed(
                updatePolicy,
                "",
                "{containerName: main, target: %1$s, lowerBound: %1$s, upperBound: %1$s}".formatted(target));
    }

    Rehearsal fixed(String updatePolicy, String moreSpec, String advice) {
        return vpa(
                "app",
                "recommenders: [{name: test}], updatePolicy: {updateMode: " + updatePolicy + "}, " + moreSpec,
                "{recommendation: {containerRecommendations: [" + advice + "]}}");
    }

    Rehearsal vpa(String name, String spec, String status) {
        Vpa vpa = read(
                "{metadata: {namespace: default, name: %s}, spec: {targetRef: {kind: Deployment, name: app}, %s}, status: %s}"
                        .formatted(name, spec, status));
        vpas.put(vpa.key(), vpa);
        return this;
    }

    static Vpa read(String yaml) {
        return new VpaReader(new FeatureGates(true, true, true, true))
                .read(Json.documents(yaml).getFirst());
    }

    Vpa vpa() {
        return vpas.get(APP).orElseThrow();
    }

    ContainerRecommendation advice() {
        return vpa().status().recommendation().of("main").orElseThrow();
    }

    List<Pod> pods() {
        return view.pods().all().stream()
                .filter(pod -> REPLICA_SET.equals(pod.owner()))
                .sorted(Comparator.comparing(Pod::key))
                .toList();
    }

    List<String> requests(String resource) {
        return pods().stream()
                .map(pod -> pod.spec().requests().orZero(resource).toString())
                .toList();
    }

    Pod newPod() {
        return view.workload(REPLICA_SET.id()).orElseThrow().newPod("app-%04d".formatted(++created), now);
    }

    /** Changes a pod's status as its kubelet would. */
    void report(
            Pod pod,
            @Nullable Condition pending,
            @Nullable Condition progress,
            PodStatus.ContainerStatus... containers) {
        Pod after = pod.withStatus(new PodStatus(
                PodStatus.Phase.RUNNING,
                pod.status().startTime(),
                pod.status().ready(),
                null,
                pending,
                progress,
                "",
                List.of(containers)));
        scaler.podChanged(view.pods().put(pod.key(), after), after, now);
    }

    void oomKill(Pod pod) {
        report(
                pod,
                null,
                null,
                new PodStatus.ContainerStatus(
                        "main",
                        null,
                        null,
                        Resources.NONE,
                        1,
                        new PodStatus.Termination("OOMKilled", now.minusSeconds(2), now)));
    }

    /** So many intervals. In each, the scaler runs three times, as events would make it. */
    Rehearsal run(int minutes) {
        for (int minute = 0; minute < minutes; minute++) {
            measure();
            IntStream.range(0, 3).forEach(_ -> pass());
            now = now.plusSeconds(60);
        }
        return this;
    }

    void measure() {
        view.usage(new Usage(
                now,
                pods().stream()
                        .filter(_ -> cpu >= 0)
                        .collect(Collectors.toMap(
                                Pod::key, pod -> Builders.usage(pod.key(), now, Duration.ofSeconds(15), cpu, memory))),
                null));
    }

    void pass() {
        decisions.clear();
        for (Vpa vpa : vpas.all()) {
            Findings findings = scaler.pass(vpa, now);
            decisions.addAll(findings.answers());
            vpas.put(vpa.key(), vpa.withStatus(findings.status()).withShrinkable(findings.shrinkable()));
            for (Command command : findings.plan().commands()) {
                Command.Result result = api.apply(command);
                decisions.addAll(scaler.report(vpa, command, result, now));
                if (result instanceof Command.Result.Done) {
                    carryOut(command);
                }
            }
        }
    }

    List<String> reasons() {
        return decisions.stream().map(decision -> decision.reason().code()).toList();
    }

    long evictions() {
        return commands.stream().filter(Command.Evict.class::isInstance).count();
    }

    private void carryOut(Command command) {
        commands.add(command);
        Pod pod = command.pod();
        if (command instanceof Command.Resize) {
            store(pod.withSpec(command.spec()), Map.of());
        } else {
            view.pods().put(pod.key(), null);
            createPod();
        }
    }

    private void createPod() {
        Pod pod = newPod();
        Optional<Sized> sized = scaler.admit(pod).filter(_ -> webhookWorks).map(VerticalScaler.Admission::sized);
        store(
                pod.withSpec(sized.map(Sized::spec).orElse(pod.spec()))
                        .onNode("node")
                        .withStatus(Builders.running(now, becomesReady, now)),
                sized.stream()
                        .flatMap(it -> it.boosted().stream())
                        .collect(Collectors.toMap(it -> StartupBoost.ANNOTATION_PREFIX + it.name(), BoostJson::write)));
    }

    private void store(Pod pod, Map<String, String> annotations) {
        view.pods()
                .put(
                        pod.key(),
                        new Pod(
                                pod.key(),
                                pod.uid(),
                                pod.created(),
                                null,
                                pod.labels(),
                                annotations,
                                REPLICA_SET,
                                pod.nodeName(),
                                pod.spec(),
                                pod.status()));
    }

    /** A scaler whose VPA has a recommendation, caps and a boost, in a namespace with a LimitRange and a quota. */
    public static VerticalScaler sizingWithEveryRule() {
        return new Rehearsal()
                .deploy(2, "{requests: {cpu: 100m, memory: 100Mi}}")
                .add(
                        "{kind: LimitRange, metadata: {namespace: default, name: range}, spec: {limits: [{type: Container, min: {cpu: 10m}, max: {cpu: 8}, maxLimitRequestRatio: {memory: 4}}, {type: Pod, max: {memory: 8Gi}}]}}")
                .add(
                        "{kind: ResourceQuota, metadata: {namespace: default, name: quota}, status: {hard: {requests.cpu: 6, limits.memory: 9Gi}, used: {requests.cpu: 1}}}")
                .fixed(
                        "Recreate",
                        "startupBoost: {cpu: {type: Factor, factor: 2}}, resourcePolicy: {containerPolicies: [{containerName: '*', maxAllowed: {cpu: 4}}]}",
                        "{containerName: main, target: {cpu: 500m, memory: 1Gi}}, {containerName: side, target: {cpu: 50m, memory: 64Mi}}")
                .scaler;
    }
}
