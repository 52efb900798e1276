package dev.trimtab.api.vertical;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.Annotations;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** The status is swapped into the schema, since a declared one would become a subresource, which upstream cannot write. */
@RegisterForReflection
@JsonClassDescription("The saved usage history of one container name under a VerticalPodAutoscaler, from which"
        + " recommendations resume after a restart. Trimtab writes it, and deletes it once that autoscaler is"
        + " gone.")
@Group(VerticalPodAutoscaler.GROUP)
@Version("v1")
@ShortNames("vpacheckpoint")
@Annotations(VerticalPodAutoscaler.APPROVAL)
@SchemaSwap(
        originalType = VerticalPodAutoscalerCheckpoint.class,
        fieldName = "status",
        targetType = CheckpointStatus.class)
public final class VerticalPodAutoscalerCheckpoint extends CustomResource<CheckpointSpec, Void> implements Namespaced {
    private static final long serialVersionUID = 1;

    @Override
    @JsonPropertyDescription("The autoscaler and the container that this history belongs to.")
    public @Nullable CheckpointSpec getSpec() {
        return super.getSpec();
    }

    /** The description is on the setter, because Jackson does not take a method that returns Void for a getter. */
    @Override
    @JsonPropertyDescription("The saved history. It is written with the object, not through a status subresource.")
    public void setStatus(@Nullable Void status) {
        super.setStatus(null);
    }
}
