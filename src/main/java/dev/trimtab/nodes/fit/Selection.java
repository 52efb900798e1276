package dev.trimtab.nodes.fit;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pods that one query matches, with the counts that are kept about them. */
final class Selection {
    private final PodQuery query;
    private final List<Cohort> cohorts = new ArrayList<>(1);
    private final List<Tally> members = new ArrayList<>(1);
    private final List<Tally> shunners = new ArrayList<>(1);

    Selection(PodQuery query) {
        this.query = query;
    }

    PodQuery query() {
        return query;
    }

    void include(Cohort cohort) {
        cohorts.add(cohort);
        cohort.selections().add(this);
    }

    boolean includes(Cohort cohort) {
        return cohort.selections().contains(this);
    }

    /** Where these pods are. Counted when first asked for, and kept current from then on. */
    Tally members(Topology topology) {
        Tally tally = find(members, topology);
        if (tally == null) {
            tally = new Tally(topology);
            members.add(tally);
            for (Cohort cohort : cohorts) {
                for (Tenant stay : cohort.stays()) {
                    if (stay.present()) {
                        tally.count(stay, 1);
                    }
                }
            }
        }
        return tally;
    }

    /** Where the pods are whose anti-affinity is against these. */
    Tally shunners(Topology topology) {
        Tally tally = find(shunners, topology);
        if (tally == null) {
            tally = new Tally(topology);
            shunners.add(tally);
        }
        return tally;
    }

    List<Tally> shunners() {
        return shunners;
    }

    void count(Tenant member, int change) {
        for (int i = 0; i < members.size(); i++) {
            members.get(i).count(member, change);
        }
    }

    private static @Nullable Tally find(List<Tally> tallies, Topology topology) {
        for (Tally tally : tallies) {
            if (tally.topology() == topology) {
                return tally;
            }
        }
        return null;
    }
}
