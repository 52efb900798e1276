package dev.trimtab.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Devices;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodClaim;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.DeviceWatch;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.StorageWatch;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.testing.TestCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Gives the same random situations to our rules and to the real kube-scheduler. {@code -Dfit.seed=N} draws others. */
class SchedulerAgreementIT {
    private static final long SEED = Long.getLong("fit.seed", 1);
    private static final int ROUNDS_OF_ONE_FEATURE = 14;
    private static final int MIXED = 112;

    @AutoClose
    private final TestCluster cluster = TestCluster.start(new SandboxOptions()
            .withoutCrds()
            .withoutResourceMetrics()
            .withoutHpaController()
            .withControllerManagerFlags("--pvclaimbinder-sync-period=5s", "--kube-api-qps=200")
            .withSchedulerFlags("--kube-api-qps=2000", "--kube-api-burst=4000"));

    private final Cluster watched = new Cluster(cluster.api());

    private final ClusterView view = watched.view();
    private final Storage storage = new StorageWatch(watched).storage();

    private final DeviceWatch devices = new DeviceWatch(watched);

    @AfterEach
    void stopWatching() {
        watched.close();
    }

    @Test
    void ourRulesAndTheSchedulerAgreeOnEverySituation() {
        List<Situation> situations = draw(new Random(SEED));
        setUp(situations);

        Snapshot snapshot = Snapshot.of(view, storage);
        Map<Situation, Optional<FitError>> ours = new LinkedHashMap<>();
        situations.forEach(s -> ours.put(
                s,
                Optional.ofNullable(snapshot.fit(probe(s))
                        .on(snapshot.node(Situation.nameOf(s.target())).orElseThrow()))));
        inParallel(situations, this::release);
        cluster.await(
                "the scheduler's verdicts",
                () -> assertThat(situations.stream()
                                .filter(s -> !accepted(s) && !probe(s).unschedulable() && !lacksClaim(s))
                                .map(s -> s.name))
                        .isEmpty());

        List<String> disagreements = new ArrayList<>();
        Multiset<String> seen = HashMultiset.create();
        ours.forEach((s, fitError) -> {
            if (fitError.isEmpty() != accepted(s)) {
                disagreements.add("we say " + fitError + ", the scheduler "
                        + probe(s).status().unscheduled() + ", on " + s);
            }
            if (s.features.size() == 1) {
                seen.add(s.features.getFirst() + " "
                        + fitError.map(refusal -> refusal.rule().name()).orElse("accepted"));
            }
        });
        System.out.println(situations.size() + " situations, seed " + SEED + ": "
                + new TreeSet<>(seen.entrySet().stream().map(Object::toString).toList()));
        assertThat(situations).hasSizeGreaterThanOrEqualTo(500);
        assertThat(disagreements).isEmpty();
        for (Feature feature : Feature.values()) {
            assertThat(seen).contains(feature + " accepted");
            feature.rules.forEach(rule -> assertThat(seen).contains(feature + " " + rule));
        }
        assertThat(Stream.of(Feature.values()).flatMap(feature -> feature.rules.stream()))
                .containsAll(EnumSet.complementOf(EnumSet.of(FilterName.NOT_MODELLED, FilterName.LEARNT)));
    }

    private static List<Situation> draw(Random random) {
        List<List<Feature>> kinds = new ArrayList<>();
        for (Feature feature : Feature.values()) {
            kinds.addAll(Collections.nCopies(feature.weight * ROUNDS_OF_ONE_FEATURE, List.of(feature)));
        }
        for (int i = 0; i < MIXED; i++) {
            Feature first = kinds.get(random.nextInt(kinds.size())).getFirst();
            kinds.add(Stream.of(first, Feature.MIXERS.get(i % Feature.MIXERS.size()))
                    .distinct()
                    .toList());
        }
        return IntStream.range(0, kinds.size())
                .mapToObj(i -> new Situation("s" + i, kinds.get(i), random))
                .toList();
    }

    private void setUp(List<Situation> situations) {
        watched.pods();
        watched.nodes();
        watched.namespaces();
        for (String namespace : Situation.NAMESPACES) {
            cluster.apply("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + ", labels: {warm: '"
                    + !namespace.equals("blue") + "'}}}");
        }
        cluster.apply(
                "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: heavy}, handler: heavy, overhead: {podFixed: {cpu: 200m}}}");
        inParallel(
                situations,
                s -> Stream.concat(s.nodes.stream(), s.storage.stream()).forEach(this::create));
        inParallel(situations, s -> s.devices.forEach(this::createWithStatus));
        inParallel(situations, this::createPodsAndClaims);
        cluster.await(
                "our informers, and the volume controller",
                () -> assertThat(situations.stream().filter(s -> !inView(s)).map(s -> s.name))
                        .isEmpty());

        // The scheduler has seen everything earlier once it has placed a pod on a node that was made last.
        Situation last = new Situation("last", List.of(), new Random(SEED));
        create(last.target());
        create(last.probe);
        release(last);
        cluster.await(
                "the scheduler's caches", () -> assertThat(probe(last).bound()).isTrue());
    }

    private void createPodsAndClaims(Situation s) {
        String uid = Fields.uid(create(s.probe));
        for (ObjectNode claim : s.claims) {
            claim.at("/metadata/ownerReferences").forEach(owner -> ((ObjectNode) owner).put("uid", uid));
            create(claim);
        }
        for (ObjectNode pod : s.pods) {
            create(pod);
            if (pod.has("status")) {
                cluster.patchStatus("Pod", Fields.key(pod).toString(), "{status: " + pod.get("status") + "}");
            }
        }
        s.terminating.forEach(object ->
                cluster.delete(object.path("kind").asText(), Fields.key(object).toString()));
    }

    private void createWithStatus(ObjectNode object) {
        create(object);
        if (object.has("status")) {
            cluster.patchStatus(
                    "ResourceClaim", Fields.key(object).toString(), "{status: " + object.get("status") + "}");
        }
    }

    private boolean devicesInView(Situation s) {
        Devices seen = view.devices();
        return devices.waitingFor().isEmpty()
                && probe(s).spec().resourceClaims().stream()
                        .filter(PodClaim::fromTemplate)
                        .allMatch(entry ->
                                seen.claimOf("red", probe(s).uid(), entry).isPresent())
                && s.devices.stream().allMatch(object -> switch (object.path("kind")
                        .asText()) {
                    case "DeviceClass" -> seen.classes().get(Fields.key(object)).isPresent();
                    case "ResourceSlice" ->
                        seen.slices().get(Fields.key(object)).isPresent();
                    case "ResourceClaimTemplate" ->
                        seen.templates().get(Fields.key(object)).isPresent();
                    default ->
                        seen.claims()
                                .get(Fields.key(object))
                                .filter(claim -> object.has("status") == (claim.allocation() != null))
                                .isPresent();
                });
    }

    private boolean inView(Situation s) {
        return view.pods().get(Fields.key(s.probe)).isPresent()
                && devicesInView(s)
                && s.nodes.stream()
                        .allMatch(node -> view.node(Situation.nameOf(node)).isPresent())
                && s.pods.stream()
                        .allMatch(pod -> view.pods()
                                .get(Fields.key(pod))
                                .filter(seen -> seen.terminating() == s.terminating.contains(pod))
                                .filter(seen -> !pod.has("status")
                                        || seen.finished()
                                        || !seen.status().containers().isEmpty())
                                .isPresent())
                && s.claims.stream()
                        .allMatch(claim -> storage.claims()
                                .get(Fields.key(claim))
                                .filter(seen -> s.terminating.contains(claim)
                                        ? seen.unusable()
                                        : seen.bound() || seen.volumeName().isEmpty())
                                .isPresent())
                && s.storage.stream()
                        .filter(object -> object.path("kind").asText().equals("PersistentVolume"))
                        .allMatch(volume -> storage.volume(Situation.nameOf(volume))
                                .filter(seen -> seen.available() || seen.reservedFor() != null)
                                .isPresent());
    }

    /** No provisioner runs here, so a pod that needs one is never bound. Its claim shows the scheduler's choice. */
    private boolean accepted(Situation s) {
        return probe(s).bound()
                || s.claims.stream()
                        .flatMap(claim -> storage.claims().get(Fields.key(claim)).stream())
                        .anyMatch(claim -> !claim.selectedNode().isEmpty());
    }

    /** The scheduler does not even queue such a pod, and so gives no verdict. */
    private boolean lacksClaim(Situation s) {
        return probe(s).spec().resourceClaims().stream()
                .anyMatch(entry ->
                        view.devices().claimOf("red", probe(s).uid(), entry).isEmpty());
    }

    private Pod probe(Situation s) {
        return view.pods().get(Fields.key(s.probe)).orElseThrow();
    }

    private void release(Situation s) {
        cluster.send(
                "PATCH",
                Kind.POD.path(Fields.key(s.probe)),
                "application/merge-patch+json",
                s.parse("{spec: {schedulingGates: []}}"));
    }

    private JsonNode create(JsonNode object) {
        String path =
                cluster.path(object.path("kind").asText(), Fields.key(object).toString());
        return cluster.send("POST", path.substring(0, path.lastIndexOf('/')), ApiServer.JSON, object);
    }

    private static void inParallel(List<Situation> situations, Consumer<Situation> step) {
        try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
            situations.stream()
                    .map(s -> CompletableFuture.runAsync(() -> step.accept(s), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }
}
