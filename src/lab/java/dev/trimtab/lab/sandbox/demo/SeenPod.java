package dev.trimtab.lab.sandbox.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.decode.Fields;

/** What the examples look at in a pod. The resources are those of its first container. */
record SeenPod(boolean serving, boolean evicted, boolean unschedulable, Size size) {
    record Size(Resources requests, Resources limits) {
        static Size of(JsonNode podSpec) {
            JsonNode resources = podSpec.at("/containers/0/resources");
            return new Size(Fields.resources(resources.path("requests")), Fields.resources(resources.path("limits")));
        }

        @Override
        public String toString() {
            return "requests " + requests + " and limits " + limits;
        }
    }

    static SeenPod of(JsonNode pod) {
        return new SeenPod(
                Kube.holds(pod, "Ready") && !pod.path("metadata").has("deletionTimestamp"),
                Kube.condition(pod, "DisruptionTarget").path("reason").asText().equals("EvictionByEvictionAPI"),
                Kube.condition(pod, "PodScheduled").path("reason").asText().equals("Unschedulable"),
                Size.of(pod.path("spec")));
    }

    static long serving(Informer<SeenPod> pods) {
        return pods.all().stream().filter(SeenPod::serving).count();
    }

    static Resources amounts(String cpu, String memory) {
        return Resources.of(Quantity.parse(cpu), Quantity.parse(memory));
    }
}
