package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.decision.Reason;

/** Why a pod did or did not get a node. */
public enum ScaleUpReason implements Reason {
    TRIGGERED_SCALE_UP,
    NOT_TRIGGER_SCALE_UP,
    /** A node that is on order will take it. */
    WAITING_FOR_NODE,
    FITS_EXISTING_NODE,
    EXPENDABLE,
    /** The scheduler is making room for it by preemption. */
    PREEMPTING,
    DAEMON_SET_POD,
    POD_TOO_YOUNG,
    /** Expected pods all have a place. */
    ROOM_KEPT,
    /** Forecast pods lack room, and {@code --provision-ahead} is off. */
    NOT_PROVISIONING_AHEAD,
    /** Fewer pods count than are expected, because of a quota or the namespace's share. */
    EXPECTED_PODS_LIMITED,
    PRIORITY_CONFIG_MAP_INVALID,
    PRIORITY_CONFIG_MAP_NOT_MATCHED_GROUP,
    PRIORITY_CONFIG_MAP_NO_GROUP_MATCHED,
    PRIORITY_CONFIG_MAP_VALID
}
