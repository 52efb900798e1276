package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Taint;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The taints, cordon and annotation that we put on a Node and take off again. Whatever else it has stays as it is. */
public final class DrainMarks {
    public static final String TO_BE_DELETED = "ToBeDeletedByClusterAutoscaler";
    public static final String CANDIDATE = "DeletionCandidateOfClusterAutoscaler";
    public static final String SCALE_DOWN_DISABLED = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

    private DrainMarks() {}

    public static boolean scaleDownDisabled(Node node) {
        return "true".equals(node.annotations().get(keptBy(node)));
    }

    /** The annotation that keeps a node, if one does. */
    public static String keptBy(Node node) {
        return "true".equals(node.annotations().get(Pod.DO_NOT_DISRUPT)) ? Pod.DO_NOT_DISRUPT : SCALE_DOWN_DISABLED;
    }

    public static boolean ofDrain(Node node) {
        return node.taint(TO_BE_DELETED).isPresent() || node.annotations().containsKey(DrainRecord.ANNOTATION);
    }

    /** Whether the node has a drain's taint, and that does not keep the pod away. */
    static boolean toleratedBy(Pod pod, Node node) {
        return node.taint(TO_BE_DELETED)
                .filter(pod.spec().placement()::tolerates)
                .isPresent();
    }

    public static Node asCandidate(Node node, boolean candidate, Instant now) {
        if (node.taint(CANDIDATE).isPresent() == candidate) {
            return node;
        }
        List<Taint> taints =
                candidate ? with(node, CANDIDATE, Taint.PREFER_NO_SCHEDULE, now) : without(node.taints(), CANDIDATE);
        return changed(node, taints, node.cordoned(), node.annotations());
    }

    static Node forDrain(Node node, String group, boolean cordon, Instant now) {
        DrainRecord record = new DrainRecord(DrainRecord.Phase.DRAINING, cordon && !node.cordoned(), now, group);
        return changed(
                node,
                with(node, TO_BE_DELETED, Taint.NO_SCHEDULE, now),
                cordon || node.cordoned(),
                annotated(node, record));
    }

    static Node inPhase(Node node, DrainRecord.Phase phase, Instant now) {
        return DrainRecord.of(node)
                .map(record -> new DrainRecord(phase, record.cordoned(), now, record.group()))
                .map(record -> changed(node, node.taints(), node.cordoned(), annotated(node, record)))
                .orElse(node);
    }

    /**
     * The node without any mark of ours.
     *
     * @param assumeCordoned whose the cordon is where the taint has no record, as when Cluster Autoscaler left it
     */
    public static Node cleared(Node node, boolean assumeCordoned) {
        boolean ours = DrainRecord.of(node)
                .map(DrainRecord::cordoned)
                .orElse(assumeCordoned && node.taint(TO_BE_DELETED).isPresent());
        return changed(
                node,
                without(without(node.taints(), TO_BE_DELETED), CANDIDATE),
                node.cordoned() && !ours,
                annotated(node, null));
    }

    private static List<Taint> with(Node node, String key, String effect, Instant now) {
        return Stream.concat(
                        without(node.taints(), key).stream(),
                        Stream.of(new Taint(key, Long.toString(now.getEpochSecond()), effect)))
                .toList();
    }

    private static List<Taint> without(List<Taint> taints, String key) {
        return taints.stream().filter(taint -> !taint.key().equals(key)).toList();
    }

    private static Map<String, String> annotated(Node node, @Nullable DrainRecord record) {
        Map<String, String> annotations = new HashMap<>(node.annotations());
        annotations.compute(DrainRecord.ANNOTATION, (_, _) -> record == null ? null : record.toString());
        return Map.copyOf(annotations);
    }

    /** The node with these in place of its own. */
    public static Node changed(Node node, List<Taint> taints, boolean cordoned, Map<String, String> annotations) {
        return new Node(
                node.name(),
                node.uid(),
                node.created(),
                node.deletion(),
                node.labels(),
                annotations,
                node.providerId(),
                cordoned,
                taints,
                node.capacity(),
                node.allocatable(),
                node.conditions());
    }
}
