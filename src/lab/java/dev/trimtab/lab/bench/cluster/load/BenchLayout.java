package dev.trimtab.lab.bench.cluster.load;

import dev.trimtab.core.model.Key;

/** The benchmark's workloads, which are dealt out to its namespaces in turn. There is a node for each workload. */
public record BenchLayout(int workloads, int namespaces) {
    public Key key(int workload) {
        return new Key(namespace(workload % namespaces), "app-" + workload);
    }

    static String namespace(int number) {
        return number == 0 ? Fixtures.NAMESPACE : "team-" + number;
    }
}
