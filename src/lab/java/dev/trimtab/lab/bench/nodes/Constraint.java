package dev.trimtab.lab.bench.nodes;

/** What every pod of the benchmark's cluster demands of its place. */
public enum Constraint {
    NONE("none", "ReplicaSet", ""),
    ANTI_AFFINITY("anti-affinity by host", "ReplicaSet", Constraint.APART),
    SPREAD("spread by zone and host", "ReplicaSet", """
            topologySpreadConstraints: [
              {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: APP}}},
              {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: APP}}}]
            """),
    /** The worst case: each pod has labels of its own, so no two form a class. */
    STATEFUL("anti-affinity, StatefulSets", "StatefulSet", Constraint.APART);

    private static final String APART = """
            affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
              {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: APP}}}]}}
            """;

    private final String label;
    private final String controllerKind;
    private final String spec;

    Constraint(String label, String controllerKind, String spec) {
        this.label = label;
        this.controllerKind = controllerKind;
        this.spec = spec;
    }

    public String label() {
        return label;
    }

    String controllerKind() {
        return controllerKind;
    }

    /** Fields of a pod's spec, in YAML's flow style. */
    String spec(String app) {
        return spec.replace("APP", app);
    }
}
