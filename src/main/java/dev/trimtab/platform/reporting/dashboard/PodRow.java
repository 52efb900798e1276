package dev.trimtab.platform.reporting.dashboard;

import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Resources;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Optional;

/**
 * One pod as it really is. CPU is in cores and memory in bytes.
 *
 * @param state why it does not simply run; empty if it does
 */
@RegisterForReflection
record PodRow(String namespace, String name, String node, boolean ready, double cpu, double memory, String state) {

    static PodRow of(Pod pod) {
        Resources has = pod.spec()
                .total(container -> running(pod, container), pod.spec().podRequests());
        return new PodRow(
                pod.key().namespace(),
                pod.key().name(),
                pod.nodeName(),
                pod.serves(),
                has.cpuMillis() / 1000.0,
                (double) has.memoryBytes(),
                state(pod, has));
    }

    /** What the kubelet reports, which is not the spec's during a resize. */
    static Resources running(Pod pod, Container container) {
        return pod.status()
                .container(container.name())
                .map(PodStatus.ContainerStatus::requests)
                .orElse(container.requests());
    }

    private static String state(Pod pod, Resources has) {
        Resources asked = pod.spec().total(Container::requests, pod.spec().podRequests());
        Optional<Condition> resize = Optional.ofNullable(pod.status().resizePending())
                .or(() -> Optional.ofNullable(pod.status().resizeInProgress()));
        if (pod.terminating()) {
            return "It is being deleted";
        }
        if (!pod.bound()) {
            return "It has no node" + pod.schedulersWord();
        }
        if (resize.isPresent() || !asked.equals(has)) {
            return "It waits to be resized to " + asked
                    + resize.filter(state -> !state.reason().isEmpty())
                            .map(state -> ". The kubelet says " + state.reason()
                                    + (state.message().isEmpty() ? "" : ": " + state.message()))
                            .orElse("");
        }
        return pod.ready() ? "" : "It is not Ready";
    }
}
