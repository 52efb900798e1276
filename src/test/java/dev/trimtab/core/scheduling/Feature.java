package dev.trimtab.core.scheduling;

import com.google.common.collect.ImmutableSet;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;

/** A kind of situation, how often it comes up, and the rules that it puts to the test. */
enum Feature {
    INIT_CONTAINERS(2, NodeSituations::initContainers, FilterName.RESOURCES),
    POD_LEVEL_REQUESTS(1, NodeSituations::podLevelRequests, FilterName.RESOURCES),
    OVERHEAD(1, NodeSituations::overhead, FilterName.RESOURCES),
    RESIZING(1, NodeSituations::resizing, FilterName.RESOURCES),
    RESOURCES(2, NodeSituations::resources, FilterName.RESOURCES),
    POD_COUNT(1, NodeSituations::podCount, FilterName.POD_COUNT),
    CORDON(1, NodeSituations::cordon, FilterName.CORDON),
    CLAIM_STATE(2, VolumeSituations::claimState, FilterName.CLAIM),
    BOUND_VOLUME(2, VolumeSituations::boundVolume, FilterName.VOLUME_NODE_AFFINITY, FilterName.VOLUME_ZONE),
    FREE_VOLUMES(2, VolumeSituations::freeVolumes, FilterName.VOLUME_BINDING),
    PROVISIONING(2, VolumeSituations::provisioning, FilterName.VOLUME_BINDING),
    ONE_POD_CLAIM(1, VolumeSituations::onePodClaim, FilterName.CLAIM_IN_USE),
    ATTACH_LIMIT(2, VolumeSituations::attachLimit, FilterName.ATTACH_LIMIT),
    DEVICE_REQUESTS(6, DeviceSituations::requests, FilterName.DEVICES),
    SHARED_DEVICE_CLAIM(2, DeviceSituations::sharedClaim, FilterName.DEVICE_CLAIM, FilterName.DEVICES_ELSEWHERE),
    TAINTS(2, NodeSituations::taints, FilterName.TAINT),
    NODE_AFFINITY(3, NodeSituations::nodeAffinity, FilterName.NODE_AFFINITY),
    HOST_PORTS(2, NodeSituations::hostPorts, FilterName.HOST_PORT),
    POD_AFFINITY(3, TopologySituations::affinity, FilterName.POD_AFFINITY),
    ANTI_AFFINITY(2, TopologySituations::antiAffinity, FilterName.ANTI_AFFINITY),
    EXISTING_ANTI_AFFINITY(2, TopologySituations::existingAntiAffinity, FilterName.EXISTING_ANTI_AFFINITY),
    SPREAD(6, TopologySituations::spread, FilterName.SPREAD, FilterName.SPREAD_KEY);

    /** These can be added to a situation of any other kind. */
    static final List<Feature> MIXERS = List.copyOf(EnumSet.range(TAINTS, SPREAD));

    final int weight;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a reference to a static method.
    private final Consumer<Situation> generator;

    final ImmutableSet<FilterName> rules;

    Feature(int weight, Consumer<Situation> generator, FilterName... rules) {
        this.weight = weight;
        this.generator = generator;
        this.rules = ImmutableSet.copyOf(rules);
    }

    void addTo(Situation situation) {
        generator.accept(situation);
    }
}
