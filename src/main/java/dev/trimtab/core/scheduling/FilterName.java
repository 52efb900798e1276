package dev.trimtab.core.scheduling;

/** The rules by which a node can refuse a pod. */
public enum FilterName {
    NOT_MODELLED("the pod uses %s, which cannot be simulated"),
    /** Seen on a real node, and given in words. */
    LEARNT("%s"),
    RESOURCES("Insufficient %s"),
    POD_COUNT("Too many pods"),
    CORDON("the node is cordoned"),
    TAINT("untolerated taint %s"),
    NODE_AFFINITY("the node does not match the pod's node affinity or selector"),
    HOST_PORT("host port %s is taken"),
    CLAIM("claim %s"),
    VOLUME_NODE_AFFINITY("the node affinity of volume %s excludes the node"),
    VOLUME_ZONE("volume %s is in another zone or region"),
    VOLUME_BINDING("claim %s can be neither bound nor provisioned there"),
    CLAIM_IN_USE("ReadWriteOncePod claim %s is in use"),
    ATTACH_LIMIT("driver %s can attach no more volumes"),
    DEVICE_CLAIM("its device claim cannot be met: %s"),
    DEVICES("too few free devices for claim %s"),
    DEVICES_ELSEWHERE("claim %s has its devices on another node"),
    ANTI_AFFINITY("the pod's anti-affinity over %s"),
    EXISTING_ANTI_AFFINITY("another pod's anti-affinity over %s"),
    SPREAD_KEY("the node lacks label %s, over which the pod spreads"),
    POD_AFFINITY("the pod's affinity over %s"),
    SPREAD("the pod's topology spread over %s");

    private final String wording;

    FilterName(String wording) {
        this.wording = wording;
    }

    /** Whether adding pods or nodes elsewhere can end the refusal. */
    public boolean liftedByGrowth() {
        return this == POD_AFFINITY || this == SPREAD;
    }

    String describe(String subject) {
        return wording.replace("%s", subject);
    }
}
