package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.Devices;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDefaults;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Taint;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.core.scheduling.Taints;
import dev.trimtab.core.scheduling.storage.Csi;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.health.Interruptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds each group's template, and remembers the good ones so that a group can grow again from zero. */
final class NodeTemplates {
    /** A node that has only just become ready may not have its DaemonSet pods yet. */
    private static final Duration SETTLED = Duration.ofMinutes(1);

    private static final Set<String> PASSING_TAINTS = Set.of(
            DrainMarks.TO_BE_DELETED,
            DrainMarks.CANDIDATE,
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/unreachable",
            "node.kubernetes.io/unschedulable",
            "node.kubernetes.io/memory-pressure",
            "node.kubernetes.io/disk-pressure",
            "node.kubernetes.io/pid-pressure",
            "node.kubernetes.io/network-unavailable",
            "node.cloudprovider.kubernetes.io/uninitialized",
            "node.cloudprovider.kubernetes.io/shutdown",
            "aws-node-termination-handler/rebalance-recommendation",
            "node.cluster.x-k8s.io/outdated-revision",
            "NodeWithImpairedVolumes");
    private static final String STATUS_PREFIX = "status-taint.cluster-autoscaler.kubernetes.io/";

    /** How the provider describes a group's new nodes, and since when. Older nodes show what it no longer makes. */
    private record Description(String fingerprint, Instant since) {}

    private record Remembered(NodeTemplate template, Instant sampleCreated) {}

    private final ScaleUpConfig config;
    private final Map<String, Remembered> remembered = new HashMap<>();
    private final Map<String, Description> descriptions = new HashMap<>();
    private final Map<String, List<Device>> seenDevices = new HashMap<>();

    NodeTemplates(ScaleUpConfig config) {
        this.config = config;
    }

    /** By group id. A group that has none cannot grow. */
    Map<String, NodeTemplate> of(ScaleUpInput input, Instant now) {
        Set<String> ids =
                input.groups().stream().map(state -> state.group().id()).collect(Collectors.toSet());
        remembered.keySet().retainAll(ids);
        descriptions.keySet().retainAll(ids);
        seenDevices.keySet().retainAll(ids);
        Map<String, NodeTemplate> templates = new HashMap<>();
        for (GroupAvailability state : input.groups()) {
            find(state.group(), input, now)
                    .ifPresent(template ->
                            templates.put(state.group().id(), template.withDevices(devices(state.group(), input))));
        }
        return templates;
    }

    private Optional<NodeTemplate> find(NodeGroup group, ScaleUpInput input, Instant now) {
        List<Node> members = group.members().keySet().stream()
                .sorted()
                .flatMap(name -> input.view().node(name).stream())
                .toList();
        Instant described = describedSince(group, now);
        Optional<Node> current = members.stream()
                .filter(node -> usable(node, input)
                        && settled(node, now)
                        && !node.created().isBefore(described))
                .findFirst();
        current.ifPresent(sample ->
                remembered.put(group.id(), new Remembered(fromMember(sample, input, false, now), sample.created())));
        return Optional.ofNullable(remembered.get(group.id()))
                .filter(known -> !known.sampleCreated().isBefore(described))
                .map(known ->
                        current.isPresent() ? known.template() : withDaemonSetsOfToday(known.template(), input, now))
                .or(() -> Optional.ofNullable(group.template()).map(node -> build(node, List.of(), true, input, now)))
                .or(() -> members.stream()
                        .max(Comparator.comparing(node -> usable(node, input)))
                        .map(sample -> fromMember(sample, input, true, now)));
    }

    /** A driver that restarts takes its node's slices with it, so any member that has devices will do. */
    private List<Device> devices(NodeGroup group, ScaleUpInput input) {
        Devices all = input.view().devices();
        if (all.slices().size() > 0) {
            group.members().keySet().stream()
                    .flatMap(name -> input.view().node(name).stream())
                    .sorted(Comparator.comparing(Node::created).reversed().thenComparing(Node::name))
                    .filter(node -> !input.notStarted().contains(node.name()))
                    .map(node -> all.of(node.name()))
                    .filter(devices -> !devices.isEmpty())
                    .findFirst()
                    .ifPresent(devices -> seenDevices.put(group.id(), devices));
        }
        return seenDevices.getOrDefault(group.id(), group.devices());
    }

    private Instant describedSince(NodeGroup group, Instant now) {
        if (group.template() != null) {
            descriptions.merge(
                    group.id(), new Description(group.templateFingerprint(), Instant.MIN), (before, seen) -> {
                        if (before.fingerprint().equals(seen.fingerprint())) {
                            return before;
                        }
                        seenDevices.remove(group.id());
                        return new Description(seen.fingerprint(), now);
                    });
        }
        return Optional.ofNullable(descriptions.get(group.id()))
                .map(Description::since)
                .orElse(Instant.MIN);
    }

    private NodeTemplate withDaemonSetsOfToday(NodeTemplate old, ScaleUpInput input, Instant now) {
        NodeTemplate renewed =
                build(old.node(), old.overhead().stream().filter(Pod::mirror).toList(), true, input, now);
        return new NodeTemplate(renewed.node(), renewed.overhead(), old.attachLimits(), List.of());
    }

    /** As admission will leave it: like the DaemonSet's newest pod, or else with the defaults filled in. */
    private static Pod admitted(Workload daemonSet, ScaleUpInput input, Instant now) {
        Pod blank = daemonSet.newPod(daemonSet.ref().key().name() + "-template", now);
        PodSpec defaulted =
                PodDefaults.in(input.view(), blank.key().namespace()).applyTo(blank.spec());
        Pod pod = blank.withSpec(input.view().podsControlledBy(daemonSet.ref().id()).stream()
                .filter(Pod::live)
                .max(Comparator.comparing(Pod::created).thenComparing(Pod::key))
                .map(Pod::spec)
                .orElse(defaulted));
        return pod.withSpec(input.sizes().of(pod));
    }

    private static boolean usable(Node node, ScaleUpInput input) {
        return node.has("Ready")
                && !node.cordoned()
                && node.deletion() == null
                && node.taint(DrainMarks.TO_BE_DELETED).isEmpty()
                && !input.notStarted().contains(node.name())
                && !input.unready().contains(node.name())
                && !input.draining().contains(node.name());
    }

    private static boolean settled(Node node, Instant now) {
        Condition ready = node.conditions().get("Ready");
        return ready != null && ready.since().plus(SETTLED).isBefore(now);
    }

    /** An unsettled member may lack DaemonSet pods that it will get, so they are added as for a provider's template. */
    private NodeTemplate fromMember(Node sample, ScaleUpInput input, boolean unsettled, Instant now) {
        List<Pod> resident = input.view().podsOn(sample.name()).stream()
                .filter(pod -> (pod.mirror() || pod.ownedByDaemonSet()) && !pod.terminating() && !pod.finished())
                .toList();
        return build(sample, resident, unsettled, input, now);
    }

    private NodeTemplate build(
            Node sample, List<Pod> resident, boolean allDaemonSets, ScaleUpInput input, Instant now) {
        boolean cordoned = sample.cordoned()
                && !config.scaleFromUnschedulable()
                && sample.taint(DrainMarks.TO_BE_DELETED).isEmpty();
        Node node = NodeTemplate.copy(
                sample,
                "template",
                cordoned,
                sample.taints().stream().filter(this::lasts).toList());
        Set<Ref.Id> present = resident.stream()
                .map(Pod::owner)
                .filter(Objects::nonNull)
                .map(Ref::id)
                .collect(Collectors.toSet());
        List<Pod> overhead = new ArrayList<>(resident);
        for (Workload daemonSet :
                input.view().workloads(WorkloadKind.DAEMON_SET).all()) {
            PodSpec spec = daemonSet.template().spec();
            boolean critical = spec.preempts() && spec.priorityClassName().equals("system-node-critical");
            if ((allDaemonSets || critical || config.forceDaemonSets())
                    && !present.contains(daemonSet.ref().id())
                    && runsOn(spec.placement(), node)) {
                overhead.add(admitted(daemonSet, input, now));
            }
        }
        return new NodeTemplate(
                node,
                overhead,
                config.csiNodeAware() ? input.storage().limitsOf(sample.name()) : Csi.NodeLimits.NONE,
                List.of());
    }

    private boolean lasts(Taint taint) {
        return !PASSING_TAINTS.contains(taint.key())
                && !Interruptions.TAINTS.contains(taint.key())
                && !config.statusTaints().contains(taint.key())
                && !config.startupTaints().include(taint)
                && !taint.key().startsWith(STATUS_PREFIX);
    }

    private static boolean runsOn(Placement placement, Node node) {
        return placement.selects(node.name(), node.labels()) && Taints.untolerated(placement, node) == null;
    }
}
