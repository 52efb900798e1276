package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sorts pods into classes that no rule can tell apart. Labels that no rule selects by, such as an ordinal, do not count. */
final class PodEquivalence {
    /** The second part is the pod's own name, or the values of its {@code matchLabelKeys}, where those matter. */
    private record Kin(PodFootprint demand, List<String> own, List<DeviceClaims.Need> devices) {}

    private record Seen(Kin kin, List<MatchedPods> selections) {}

    private PodEquivalence() {}

    static Collection<List<Pod>> classes(Collection<Pod> pods, PodProfiles profiles, Filters rules) {
        // Preparing a pod's rules adds their selectors to the index, and only all of those show which labels matter.
        Set<Kin> prepared = new HashSet<>();
        List<Seen> seen = new ArrayList<>(pods.size());
        for (Pod pod : pods) {
            PodProfile profile = profiles.of(pod);
            Kin kin = new Kin(profile.demand(), own(pod, profile), rules.deviceNeeds(pod, profile));
            if (prepared.add(kin)) {
                rules.of(pod, profile);
            }
            seen.add(new Seen(kin, profile.group().selections()));
        }
        Map<Seen, List<Pod>> classes = new LinkedHashMap<>();
        Iterator<Seen> each = seen.iterator();
        pods.forEach(pod ->
                classes.computeIfAbsent(each.next(), _ -> new ArrayList<>()).add(pod));
        return List.copyOf(classes.values());
    }

    private static List<String> own(Pod pod, PodProfile profile) {
        if (profile.demand().ephemeralClaims()) {
            return List.of(pod.key().name());
        }
        List<String> values = new ArrayList<>(0);
        for (Placement.Spread spread : pod.spec().placement().spread()) {
            spread.matchLabelKeys().forEach(key -> values.add(pod.labels().getOrDefault(key, " absent")));
        }
        return values;
    }
}
