package dev.trimtab.nodes.fit;

import com.google.common.collect.ImmutableSet;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;

/** A kind of situation, how often it comes up, and the rules that it puts to the test. */
enum Feature {
    INIT_CONTAINERS(2, NodeSituations::initContainers, Rule.RESOURCES),
    POD_LEVEL_REQUESTS(1, NodeSituations::podLevelRequests, Rule.RESOURCES),
    OVERHEAD(1, NodeSituations::overhead, Rule.RESOURCES),
    RESIZING(1, NodeSituations::resizing, Rule.RESOURCES),
    RESOURCES(2, NodeSituations::resources, Rule.RESOURCES),
    POD_COUNT(1, NodeSituations::podCount, Rule.POD_COUNT),
    CORDON(1, NodeSituations::cordon, Rule.CORDON),
    CLAIM_STATE(2, VolumeSituations::claimState, Rule.CLAIM),
    BOUND_VOLUME(2, VolumeSituations::boundVolume, Rule.VOLUME_NODE_AFFINITY, Rule.VOLUME_ZONE),
    FREE_VOLUMES(2, VolumeSituations::freeVolumes, Rule.VOLUME_BINDING),
    PROVISIONING(2, VolumeSituations::provisioning, Rule.VOLUME_BINDING),
    ONE_POD_CLAIM(1, VolumeSituations::onePodClaim, Rule.CLAIM_IN_USE),
    ATTACH_LIMIT(2, VolumeSituations::attachLimit, Rule.ATTACH_LIMIT),
    TAINTS(2, NodeSituations::taints, Rule.TAINT),
    NODE_AFFINITY(3, NodeSituations::nodeAffinity, Rule.NODE_AFFINITY),
    HOST_PORTS(2, NodeSituations::hostPorts, Rule.HOST_PORT),
    POD_AFFINITY(3, TopologySituations::affinity, Rule.POD_AFFINITY),
    ANTI_AFFINITY(2, TopologySituations::antiAffinity, Rule.ANTI_AFFINITY),
    EXISTING_ANTI_AFFINITY(2, TopologySituations::existingAntiAffinity, Rule.EXISTING_ANTI_AFFINITY),
    SPREAD(6, TopologySituations::spread, Rule.SPREAD, Rule.SPREAD_KEY);

    /** These can be added to a situation of any other kind. */
    static final List<Feature> MIXERS = List.copyOf(EnumSet.range(TAINTS, SPREAD));

    final int weight;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a reference to a static method.
    private final Consumer<Situation> generator;

    final ImmutableSet<Rule> rules;

    Feature(int weight, Consumer<Situation> generator, Rule... rules) {
        this.weight = weight;
        this.generator = generator;
        this.rules = ImmutableSet.copyOf(rules);
    }

    void addTo(Situation situation) {
        generator.accept(situation);
    }
}
