package dev.trimtab.core.scheduling;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The pods of one namespace and label set. No selector can tell them apart, so each is tested once for all. */
final class LabelGroup {
    private final String namespace;
    private final Map<String, String> labels;
    private final List<PlacedPod> stays = new ArrayList<>(1);
    private final List<MatchedPods> selections = new ArrayList<>(0);

    LabelGroup(String namespace, Map<String, String> labels) {
        this.namespace = namespace;
        this.labels = labels;
    }

    String namespace() {
        return namespace;
    }

    Map<String, String> labels() {
        return labels;
    }

    /** Includes stays that have ended, since a revert may resume them. */
    List<PlacedPod> stays() {
        return stays;
    }

    /** The selections that it is part of. */
    List<MatchedPods> selections() {
        return selections;
    }
}
