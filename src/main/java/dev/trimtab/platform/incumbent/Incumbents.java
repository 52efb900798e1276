package dev.trimtab.platform.incumbent;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.UpstreamContainer;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Source;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The other autoscalers that run in this cluster now. Every replica keeps its own list, since each admits pods. */
public final class Incumbents implements Source {
    /** Nodes that an autoscaler outside the cluster has made: Karpenter as EKS and AKS run it. */
    private static final String KARPENTER_LABEL = "karpenter.sh/nodepool";

    /**
     * What to look for.
     *
     * @param trustedNamespaces where every sign counts
     * @param recommender the name under which Trimtab recommends
     * @param ownPod the name of the pod that we run in, whose command may be that of the program that we replace
     */
    public record Config(
            Set<Heartbeat.Source> heartbeats, Set<String> trustedNamespaces, String recommender, String ownPod) {}

    private record Seen(List<IncumbentEvidence> sightings, boolean karpenterNodes) {}

    private final Config config;
    private final InstantSource clock;
    private final Credibility credibility;
    private final Table<Pod>.Index<Boolean> upstreamPods;
    private final Table<Node>.Index<Boolean> karpenterNodes;
    private final List<Informer<Heartbeat>> heartbeats;
    private final Source watches;
    private final Map<Ref.Id, Instant> seenRenewed = new ConcurrentHashMap<>();
    private volatile @Nullable Seen seen;

    /** It knows nothing until {@link #refresh} is called. */
    public Incumbents(Cluster cluster, Config config, InstantSource clock) {
        this.config = config;
        this.clock = clock;
        credibility = new Credibility(cluster.api(), config.trustedNamespaces());
        upstreamPods = cluster.pods().table().index(pod -> pod.spec().upstream().isEmpty() ? null : true);
        karpenterNodes = cluster.view().nodes().index(node -> node.labels().containsKey(KARPENTER_LABEL) ? true : null);
        heartbeats = config.heartbeats().stream()
                .map(source -> cluster.watch(source.query(), source::read))
                .toList();
        heartbeats.forEach(informer -> informer.listen(this::noteRenewal));
        watches = Source.all(List.<Source>of(cluster.pods(), Source.all(heartbeats)));
    }

    /** Looks again. It may ask the API server, which the other methods never do. */
    public void refresh() {
        if (watches.waitingFor().isEmpty()) {
            Instant now = clock.instant();
            Set<String> ownImages = upstreamPods.get(true).stream()
                    .filter(pod -> pod.key().name().equals(config.ownPod())
                            && config.trustedNamespaces().contains(pod.key().namespace()))
                    .flatMap(pod -> pod.spec().upstream().stream().map(UpstreamContainer::image))
                    .collect(Collectors.toSet());
            Stream<IncumbentEvidence> ofPods = upstreamPods.get(true).stream()
                    .filter(pod -> pod.spec().upstream().stream()
                            .noneMatch(container -> ownImages.contains(container.image())))
                    .sorted(Comparator.comparing(Pod::key))
                    .flatMap(pod -> IncumbentEvidence.in(pod, now));
            Stream<IncumbentEvidence> ofHeartbeats = heartbeats.stream()
                    .flatMap(informer -> informer.all().stream())
                    .flatMap(
                            beat -> beat
                                    .seenRenewedAt(seenRenewed.getOrDefault(
                                            beat.object().id(), Instant.EPOCH))
                                    .sighting(now)
                                    .stream());
            seen = new Seen(
                    Stream.concat(ofPods, ofHeartbeats)
                            .filter(sighting ->
                                    sighting.program() != UpstreamProgram.NANNY && credibility.believes(sighting, now))
                            .toList(),
                    !karpenterNodes.values().isEmpty());
        }
    }

    @Override
    public Optional<String> waitingFor() {
        return seen == null
                ? watches.waitingFor().or(() -> Optional.of("other autoscalers are being looked for"))
                : Optional.empty();
    }

    /** Why this scaler must stand down, if it must. */
    public Optional<String> of(Scaler scaler) {
        Seen last = seen;
        return last == null || last.sightings().isEmpty()
                ? Optional.empty()
                : last.sightings().stream()
                        .filter(sighting ->
                                sighting.replacedBy(config.recommender()).equals(Optional.of(scaler)))
                        .findFirst()
                        .map(IncumbentEvidence::toString);
    }

    /** Whether another program adds nodes for pods that are Pending. */
    public boolean addNodes() {
        Seen last = seen;
        return last != null
                && (last.karpenterNodes()
                        || last.sightings().stream()
                                .anyMatch(sighting -> sighting.program().addsNodes()));
    }

    /** Whether an object that configures this program is an administrator's. It may ask the API server. */
    public boolean credible(UpstreamProgram program, Ref object) {
        return credibility.believes(new IncumbentEvidence(program, object, null), clock.instant());
    }

    private void noteRenewal(Change<Heartbeat> change) {
        Heartbeat before = change.before();
        Heartbeat after = change.after();
        if (after == null) {
            seenRenewed.remove(change.latest().object().id());
        } else if (before != null
                && after.lease().renewed().isAfter(before.lease().renewed())) {
            seenRenewed.put(after.object().id(), clock.instant());
        }
    }
}
