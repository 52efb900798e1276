package dev.trimtab.tools.report.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.PodDisruptionBudget;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.tools.manifests.Installation;
import dev.trimtab.tools.report.advice.ClusterAdvice;
import dev.trimtab.tools.report.advice.NodeKind;
import dev.trimtab.tools.report.read.ContainerUse;
import dev.trimtab.tools.report.read.HistorySteps;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the cluster and its recorded demand as a scenario. It is built from named fields alone, so nothing secret gets in. */
public final class ScenarioExport {
    private static final int MOST_NODES = 5_000;
    private static final Duration WEEK = Duration.ofDays(7);
    private static final Duration LONGEST_STEP = Duration.ofMinutes(5);
    private static final String HEADER = """
    # Written by `trimtab report`. Replay it with `trimtab simulate FILE`, and add variants to try flags, nodes or prices.
    # Workloads have today's sizes throughout. Rollouts and persistent volumes are left out.
    """;

    private final ClusterAdvice advice;
    private final ReplayedSteps recording;

    public ScenarioExport(ClusterAdvice advice) {
        this.advice = advice;
        HistorySteps steps = advice.steps();
        List<ContainerUse> recorded = advice.workloads().stream()
                .flatMap(each -> each.row().containers().stream()
                        .map(container -> each.history().use(container.name())))
                .filter(ContainerUse::recorded)
                .toList();
        int week = Math.max(0, steps.count() - (int) WEEK.dividedBy(steps.step()));
        BitSet measured = new BitSet();
        IntStream.range(week, steps.count())
                .filter(step -> recorded.stream().anyMatch(use -> use.pods(step) > 0))
                .forEach(measured::set);
        recording = new ReplayedSteps(steps, measured.isEmpty() ? week : measured.nextSetBit(0), measured);
    }

    /** The counts are for each step of the history, as far as they are known. Throws {@link Failure} without nodes. */
    public String yaml(double[] nodeCounts) {
        if (advice.kinds().isEmpty()) {
            throw new Failure("--scenario: the cluster's nodes cannot be read, or it has none");
        }
        Set<Key> taken = new HashSet<>();
        List<ScenarioWorkload> workloads = advice.workloads().stream()
                .sorted(Comparator.comparing(
                        each -> each.history().workload().ref().key()))
                .map(each -> new ScenarioWorkload(
                        each,
                        advice.cluster(),
                        recording,
                        unique(each.history().workload().ref(), taken)))
                .toList();
        HistorySteps steps = advice.steps();
        ObjectNode settings = Json.object()
                .put("name", "The cluster as of " + advice.report().time())
                .put("start", steps.time(recording.first()).toString())
                .put(
                        "duration",
                        steps.step()
                                        .multipliedBy(steps.count() - recording.first())
                                        .toSeconds() + "s")
                .put("step", LongMath.gcd(steps.step().toSeconds(), LONGEST_STEP.toSeconds()) + "s");
        settings.set("variants", variants(workloads));
        settings.set("nodeGroups", groups());
        if (Arrays.stream(nodeCounts).anyMatch(Double::isFinite)) {
            settings.set("recordedNodes", recording.curve(step -> nodeCounts[step], "1"));
        }
        settings.putArray("load")
                .addAll(workloads.stream().flatMap(ScenarioWorkload::loads).toList());
        settings.putArray("edits")
                .addAll(workloads.stream().flatMap(ScenarioWorkload::edits).toList());

        Set<String> namespaces =
                workloads.stream().map(workload -> workload.key().namespace()).collect(Collectors.toSet());
        Stream<JsonNode> budgets = advice.cluster().view().budgets().all().stream()
                .map(PodDisruptionBudget::key)
                .filter(key -> namespaces.contains(key.namespace()))
                .sorted()
                .map(key -> Kind.BUDGET
                        .blank(key)
                        .<JsonNode>set("spec", advice.cluster().manifests().get(new Ref.Id(Kind.BUDGET.kind(), key))))
                .filter(budget -> budget.path("spec").has("minAvailable")
                        || budget.path("spec").has("maxUnavailable"));
        return HEADER
                + Installation.yaml(Streams.concat(
                                Stream.of(settings), workloads.stream().flatMap(ScenarioWorkload::objects), budgets)
                        .toList());
    }

    private static ArrayNode variants(List<ScenarioWorkload> workloads) {
        JsonNode cheapest = Json.tree(List.of("--expander=price", "--consolidate"));
        ArrayNode variants = Json.array();
        variants.addObject().put("name", "default flags");
        variants.addObject().put("name", "cheapest nodes").set("flags", cheapest);
        variants.addObject()
                .put("name", "and right-sized")
                .<ObjectNode>set("flags", cheapest)
                .putArray("objects")
                .addAll(workloads.stream().flatMap(ScenarioWorkload::rightSized).toList());
        return variants;
    }

    /** Those that may grow share what is left of the simulator's limit on nodes. */
    private ArrayNode groups() {
        int present =
                advice.kinds().stream().mapToInt(kind -> kind.nodes().size()).sum();
        int growth = Math.max(0, MOST_NODES - present) / advice.kinds().size();
        Multiset<String> minimumsGiven = HashMultiset.create();
        Multiset<String> names = HashMultiset.create();
        ArrayNode groups = Json.array();
        for (NodeKind kind : advice.kinds()) {
            Node node = kind.fresh();
            int size = kind.nodes().size();
            int min = kind.fixed()
                    ? size
                    : Math.clamp(
                            kind.groupMin() - minimumsGiven.count(kind.sample().group()), 0, size);
            minimumsGiven.add(kind.sample().group(), min);
            String name = plainName(kind.sample().group());
            int earlier = names.add(name, 1);
            ObjectNode group = groups.addObject()
                    .put("name", earlier == 0 ? name : name + ".kind-" + (earlier + 1))
                    .put("price", Price.format(kind.sample().price().perHour()))
                    .put("min", min)
                    .put("size", size)
                    .put("max", Math.clamp(kind.groupMax(), size, size + growth));
            node.allocatable().amounts().forEach((resource, amount) -> {
                switch (resource) {
                    case Resources.CPU, Resources.MEMORY -> group.put(resource, amount.toString());
                    case Resources.PODS -> group.put(resource, Math.clamp(amount.units(), 1, 1_000));
                    default ->
                        Optional.of(amount)
                                .filter(each -> each.signum() > 0)
                                .ifPresent(each ->
                                        group.withObjectProperty("resources").put(resource, each.toString()));
                }
            });
            group.set(
                    "labels",
                    Json.tree(new TreeMap<>(
                            Maps.filterKeys(node.labels(), label -> !label.equals("kubernetes.io/hostname")))));
            node.taints()
                    .forEach(taint -> group.withArrayProperty("taints")
                            .addObject()
                            .put("key", taint.key())
                            .put("value", taint.value())
                            .put("effect", taint.effect()));
        }
        return groups;
    }

    /** A scenario tells workloads apart by name alone. */
    private static Key unique(Ref workload, Set<Key> taken) {
        Key key = new Key(workload.key().namespace(), plainName(workload.key().name()));
        while (!taken.add(key)) {
            key = new Key(key.namespace(), key.name() + "-" + plainName(workload.kind()));
        }
        return key;
    }

    private static String plainName(String text) {
        String name = CharMatcher.anyOf(".-")
                .trimFrom(Ascii.truncate(Ascii.toLowerCase(text).replaceAll("[^a-z0-9.]+", "-"), 200, ""));
        return name.isEmpty() ? "unnamed" : name;
    }
}
