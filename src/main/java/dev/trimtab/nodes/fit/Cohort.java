package dev.trimtab.nodes.fit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The pods of one namespace and label set. No selector can tell them apart, so each is tested once for all. */
final class Cohort {
    private final String namespace;
    private final Map<String, String> labels;
    private final List<Tenant> stays = new ArrayList<>(1);
    private final List<Selection> selections = new ArrayList<>(0);

    Cohort(String namespace, Map<String, String> labels) {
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
    List<Tenant> stays() {
        return stays;
    }

    /** The selections that it is part of. */
    List<Selection> selections() {
        return selections;
    }
}
