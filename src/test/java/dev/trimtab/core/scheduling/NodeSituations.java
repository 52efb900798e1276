package dev.trimtab.core.scheduling;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;

/** Random situations for the rules that look at one node. A node has 1 CPU and 1Gi, and amounts often fill it exactly. */
final class NodeSituations {
    private NodeSituations() {}

    static void initContainers(Situation s) {
        ObjectNode subject = subject(s, s.between(2, 6));
        for (int i = s.between(2, 3); i > 0; i--) {
            s.addContainer(subject, "initContainers", s.maybe(50, "restartPolicy: Always, ") + cpu(s.between(1, 5)));
        }
        s.addContainer(subject, "containers", cpu(s.between(0, 3)));
    }

    static void podLevelRequests(Situation s) {
        ObjectNode subject = subject(s, 5);
        s.addContainer(subject, "containers", cpu(1));
        s.merge(
                subject,
                "{spec: {resources: {requests: {"
                        + (s.chance(80) ? "cpu: " + s.between(4, 7) + "00m" : "memory: " + s.oneOf("1Gi", "1025Mi"))
                        + "}}}}");
    }

    /** The runtime class adds 200m. */
    static void overhead(Situation s) {
        ObjectNode subject = subject(s, 5);
        s.addContainer(subject, "containers", cpu(s.between(2, 5)));
        s.merge(subject, "{spec: {runtimeClassName: heavy}}");
    }

    static void resizing(Situation s) {
        ObjectNode resident = s.resident(s.target(), "red");
        boolean growing = s.chance(70);
        String container = s.addContainer(resident, "containers", cpu(growing ? 7 : 3));
        s.merge(
                resident,
                "{status: {containerStatuses: [{name: " + container
                        + ", image: app, imageID: app, ready: true, restartCount: 0, "
                        + cpu(growing ? 3 : 7) + "}], conditions: ["
                        + s.maybe(
                                85,
                                "{type: PodResizePending, status: 'True', reason: "
                                        + s.oneOf("Infeasible", "Infeasible", "Deferred") + "}")
                        + "]}}");
        s.addContainer(s.probe, "containers", cpu(s.between(3, 6)));
    }

    static void resources(Situation s) {
        String resource = s.oneOf("cpu", "memory", "ephemeral-storage", "hugepages-2Mi", "example.com/gpu");
        String unit = resource.equals("cpu") ? "m" : resource.endsWith("gpu") ? "" : "Mi";
        if (!resource.endsWith("gpu") || s.chance(75)) {
            s.merge(
                    s.target(),
                    "{status: {capacity: {" + resource + ": 12" + unit + "}, allocatable: {" + resource + ": 8" + unit
                            + "}}}");
        }
        String alongside = resource.startsWith("hugepages") ? ", cpu: 1m" : "";
        Function<Integer, String> limit =
                amount -> "resources: {limits: {" + resource + ": " + 2 * amount + unit + alongside + "}}";
        ObjectNode resident = s.resident(s.target(), "red");
        s.addContainer(resident, "containers", limit.apply(s.between(1, 5)));
        if (s.chance(15)) {
            s.merge(resident, "{status: {phase: Succeeded}}");
        } else if (s.chance(20)) {
            s.terminate(resident);
        }
        s.addContainer(s.probe, "containers", limit.apply(s.between(0, 3)));
    }

    static void podCount(Situation s) {
        s.merge(s.target(), "{status: {allocatable: {pods: " + s.between(1, 2) + "}}}");
        s.resident(s.target(), "red");
    }

    static void cordon(Situation s) {
        s.merge(s.target(), "{spec: {unschedulable: true}}");
        s.merge(
                s.probe,
                "{spec: {tolerations: ["
                        + s.maybe(
                                75,
                                "{key: node.kubernetes.io/unschedulable, operator: Exists, effect: "
                                        + s.oneOf("NoSchedule", "''", "NoExecute") + "}")
                        + "]}}");
    }

    static void taints(Situation s) {
        for (String key : s.chance(70) ? List.of("k1") : List.of("k1", "k2")) {
            s.merge(
                    s.target(),
                    "{spec: {taints: [{key: " + key + ", value: " + s.oneOf("x", "x", "''") + ", effect: " + effect(s)
                            + "}]}}");
        }
        s.merge(
                s.probe,
                "{spec: {tolerations: "
                        + s.some(
                                0,
                                3,
                                () -> "{" + s.maybe(55, "effect: " + effect(s) + ", ")
                                        + s.oneOf(
                                                "operator: Exists",
                                                "key: k1, operator: Exists",
                                                "key: k2, operator: Exists",
                                                "key: k1, value: x",
                                                "key: k1, operator: Equal, value: z",
                                                "key: k1")
                                        + "}")
                        + "}}");
    }

    static void nodeAffinity(Situation s) {
        s.growTo(2);
        for (ObjectNode node : s.nodes) {
            s.merge(
                    node,
                    "{metadata: {labels: {" + s.maybe(75, "disk: " + s.oneOf("ssd", "ssd", "hdd") + ", ")
                            + s.maybe(80, "size: " + s.oneOf("'4'", "'8'", "'16'", "large")) + "}}}");
        }
        s.merge(s.probe, "{spec: {nodeSelector: {" + s.maybe(25, "disk: ssd") + "}}}");
        if (s.chance(90)) {
            s.merge(
                    s.probe,
                    "{spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
                            + s.some(1, 2, () -> nodeTerm(s)) + "}}}}}");
        }
    }

    static void hostPorts(Situation s) {
        for (ObjectNode pod : List.of(s.resident(s.target(), "green"), s.probe)) {
            String port = "ports: [{containerPort: 80, hostPort: " + (s.chance(92) ? 80 : 81) + ", "
                    + s.maybe(25, "protocol: " + s.oneOf("TCP", "UDP") + ", ")
                    + s.maybe(70, "hostIP: " + s.oneOf("0.0.0.0", "127.0.0.2", "127.0.0.3")) + "}]";
            boolean init = s.chance(35);
            s.addContainer(
                    pod,
                    init ? "initContainers" : "containers",
                    s.maybe(init ? 65 : 0, "restartPolicy: Always, ") + port);
        }
    }

    private static String nodeTerm(Situation s) {
        return "{matchExpressions: "
                + s.some(
                        0,
                        2,
                        () -> s.oneOf(
                                "{key: disk, operator: In, values: [ssd, nvme]}",
                                "{key: disk, operator: NotIn, values: [hdd]}",
                                "{key: disk, operator: Exists}",
                                "{key: size, operator: DoesNotExist}",
                                "{key: size, operator: Gt, values: ['4']}",
                                "{key: size, operator: Lt, values: ['16']}"))
                + s.maybe(
                        30,
                        ", matchFields: [{key: metadata.name, operator: " + s.oneOf("In", "NotIn") + ", values: ["
                                + Situation.nameOf(s.anyNode()) + "]}]")
                + "}";
    }

    /** Either the probe or a resident, while the other of the two requests so many tenths of a CPU. */
    private static ObjectNode subject(Situation s, int tenthsOfOther) {
        ObjectNode resident = s.resident(s.target(), "red");
        boolean probe = s.chance(60);
        s.addContainer(probe ? resident : s.probe, "containers", cpu(tenthsOfOther));
        return probe ? s.probe : resident;
    }

    private static String effect(Situation s) {
        return s.oneOf("NoSchedule", "NoSchedule", "NoExecute", "NoExecute", "PreferNoSchedule");
    }

    private static String cpu(int tenths) {
        return "resources: {requests: {cpu: " + 100 * tenths + "m}}";
    }
}
