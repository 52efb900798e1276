package dev.trimtab.scaler.nodes.buffer;

import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Workload;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A CapacityBuffer.
 *
 * @param status as the cluster has it
 */
public record Buffer(Ref ref, String strategy, Request request, State status) {
    public static final String ACTIVE = "buffer.x-k8s.io/active-capacity";
    public static final String TEMPLATE_KIND = "PodTemplate";

    /** The source is a PodTemplate or a workload. */
    public record Request(
            Ref.Id source,
            @Nullable Integer replicas,
            @Nullable Integer percentage,
            Resources limits) {}

    /** Its status. The template's name is empty where there is none. */
    public record State(String template, long templateGeneration, int replicas, Map<String, Condition> conditions) {
        public static final String READY = "ReadyForProvisioning";
    }

    public record PodTemplate(long generation, Workload.Template template) {}
}
