package dev.trimtab.tools.report.read;

import com.google.common.base.Ascii;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Tells which workload of one namespace a pod belongs to, also a pod that has long gone. */
final class PodOwners {
    /** Kubernetes cuts a generated name's stem to this length. */
    private static final int LONGEST_STEM = 58;

    /** A revision's hash has no vowels, or has a digit. A word of a name, as in {@code web-worker}, has neither. */
    private static final String HASH = "(?:[b-df-hj-np-tv-z0-9]{5,10}|(?=[a-z]*\\d)[a-z0-9]{5,10})";

    private static final String RANDOM = "[a-z0-9]{5}";
    private static final Pattern CUT = Pattern.compile("[b-df-hj-np-tv-z0-9-]{5,17}");
    private static final Map<String, Pattern> ENDINGS = Map.of(
            "Deployment",
            Pattern.compile(HASH + "-" + RANDOM),
            "Rollout",
            Pattern.compile(HASH + "-" + RANDOM),
            "StatefulSet",
            Pattern.compile("\\d+"),
            "CronJob",
            Pattern.compile("\\d{8,10}-(?:\\d+-)?" + RANDOM),
            "Job",
            Pattern.compile("(?:\\d+-)?" + RANDOM));
    private static final Pattern USUAL_ENDING = Pattern.compile(RANDOM);

    private final ClusterView view;
    private final String namespace;
    private final ListMultimap<String, Ref> byName;
    private final Map<String, Ref.Id> recorded = new ConcurrentHashMap<>();

    /** The workloads are all of the namespace's, so that none is taken for another of a shorter name. */
    PodOwners(ClusterView view, String namespace, List<Ref> workloads) {
        this.view = view;
        this.namespace = namespace;
        this.byName = Multimaps.index(workloads, ref -> stem(ref.key().name() + "-"));
    }

    /** What the names of a workload's pods begin with. */
    static String stem(String name) {
        return Ascii.truncate(name, LONGEST_STEM, "");
    }

    /** As kube-state-metrics has recorded it. */
    void note(String pod, String kind, String name) {
        Ref.Id owner = new Ref.Id(kind, new Key(namespace, name));
        Optional<Workload> known = view.workload(owner);
        boolean revision = kind.equals("ReplicaSet") || (kind.equals("Job") && name.matches(".*-\\d{8,10}"));
        Ref.Id parent = new Ref.Id(
                kind.equals("Job") ? "CronJob" : "Deployment", new Key(namespace, name.replaceFirst("-[^-]*$", "")));
        recorded.put(
                pod,
                known.isPresent()
                        ? known.map(Workload::owner)
                                .filter(_ -> revision)
                                .map(Ref::id)
                                .orElse(owner)
                        : revision ? parent : owner);
    }

    Optional<Ref.Id> of(String pod) {
        return view.pods()
                .get(new Key(namespace, pod))
                .map(present -> RunningWorkload.of(view, present).id())
                .or(() -> Optional.ofNullable(recorded.get(pod)))
                .or(() -> byItsName(pod));
    }

    /** The longest name wins. */
    private Optional<Ref.Id> byItsName(String pod) {
        for (int end = Math.min(pod.length(), LONGEST_STEM); end > 0; end--) {
            String ending = pod.substring(end);
            for (Ref workload : byName.get(pod.substring(0, end))) {
                if (ENDINGS.getOrDefault(workload.kind(), USUAL_ENDING)
                                .matcher(ending)
                                .matches()
                        || (pod.length() == LONGEST_STEM + 5
                                && CUT.matcher(ending).matches())) {
                    return Optional.of(workload.id());
                }
            }
        }
        return Optional.empty();
    }
}
