package dev.trimtab.lab.sandbox.cloud;

import dev.trimtab.platform.cluster.Kind;
import java.util.List;
import java.util.Locale;

/** Cluster API's kinds in one version, with CRDs that check nothing. */
public record ClusterApiKinds(String version) {
    static final String GROUP = "cluster.x-k8s.io";
    static final String INFRASTRUCTURE_GROUP = "infrastructure." + GROUP;

    public Kind machine() {
        return kind(GROUP, "Machine");
    }

    public Kind set() {
        return kind(GROUP, "MachineSet");
    }

    public Kind deployment() {
        return kind(GROUP, "MachineDeployment");
    }

    Kind pool() {
        return kind(GROUP, "MachinePool");
    }

    public Kind infrastructure() {
        return kind(INFRASTRUCTURE_GROUP, "SandboxMachineTemplate");
    }

    public List<Kind> all() {
        return List.of(infrastructure(), deployment(), pool(), set(), machine());
    }

    public String definition(Kind kind) {
        boolean scalable = List.of(set(), deployment(), pool()).contains(kind);
        return """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %s}
                spec:
                  group: %s
                  scope: Namespaced
                  names: {kind: %s, plural: %s}
                  versions:
                    - name: %s
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                      subresources: %s
                      additionalPrinterColumns: %s
                """.formatted(
                        kind,
                        kind.equals(infrastructure()) ? INFRASTRUCTURE_GROUP : GROUP,
                        kind.kind(),
                        kind.plural(),
                        version,
                        scalable
                                ? "{status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}"
                                : "{}",
                        scalable
                                ? "[{name: Desired, type: integer, jsonPath: .spec.replicas},"
                                        + " {name: Current, type: integer, jsonPath: .status.replicas}]"
                                : "[]");
    }

    private Kind kind(String group, String name) {
        return new Kind(group + "/" + version, name, name.toLowerCase(Locale.ROOT) + "s");
    }
}
