package dev.trimtab.core.scheduling;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pods that one query matches, with the counts that are kept about them. */
final class MatchedPods {
    private final PodQuery query;
    private final Runnable listAllPods;
    private final List<LabelGroup> groups = new ArrayList<>(1);
    private final List<MatchingPodCounts> members = new ArrayList<>(1);
    private final List<MatchingPodCounts> shunners = new ArrayList<>(1);

    MatchedPods(PodQuery query, Runnable listAllPods) {
        this.listAllPods = listAllPods;
        this.query = query;
    }

    PodQuery query() {
        return query;
    }

    void include(LabelGroup group) {
        groups.add(group);
        group.selections().add(this);
    }

    boolean includes(LabelGroup group) {
        return group.selections().contains(this);
    }

    /** Where these pods are. Counted when first asked for, and kept current from then on. */
    MatchingPodCounts members(Topology topology) {
        MatchingPodCounts podCounts = find(members, topology);
        if (podCounts == null) {
            listAllPods.run();
            podCounts = new MatchingPodCounts(topology);
            members.add(podCounts);
            for (LabelGroup group : groups) {
                for (PlacedPod stay : group.stays()) {
                    if (stay.present()) {
                        podCounts.count(stay, 1);
                    }
                }
            }
        }
        return podCounts;
    }

    /** Where the pods are whose anti-affinity is against these. */
    MatchingPodCounts shunners(Topology topology) {
        MatchingPodCounts podCounts = find(shunners, topology);
        if (podCounts == null) {
            podCounts = new MatchingPodCounts(topology);
            shunners.add(podCounts);
        }
        return podCounts;
    }

    List<MatchingPodCounts> shunners() {
        return shunners;
    }

    void count(PlacedPod member, int change) {
        for (int i = 0; i < members.size(); i++) {
            members.get(i).count(member, change);
        }
    }

    private static @Nullable MatchingPodCounts find(List<MatchingPodCounts> podCountsByKey, Topology topology) {
        for (MatchingPodCounts podCounts : podCountsByKey) {
            if (podCounts.topology() == topology) {
                return podCounts;
            }
        }
        return null;
    }
}
