package dev.trimtab.api.vertical;

import io.fabric8.crd.generator.annotation.Annotations;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** The status is swapped into the schema, since a declared one would become a subresource, which upstream cannot write. */
@RegisterForReflection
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
}
