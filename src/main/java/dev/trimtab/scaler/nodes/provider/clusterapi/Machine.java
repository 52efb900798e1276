package dev.trimtab.scaler.nodes.provider.clusterapi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Fields;
import org.jspecify.annotations.Nullable;

/**
 * A Machine. Its texts are empty where the field is absent.
 *
 * @param owner the id of its MachineSet or MachinePool
 * @param mark the value of its {@code delete-machine} annotation; null without one
 */
record Machine(
        Key key,
        String uid,
        String owner,
        String providerId,
        String nodeName,
        String failure,
        boolean deleting,
        @Nullable String mark) {
    static final String DELETE_ANNOTATION = "delete-machine";

    static Machine read(JsonNode object, ClusterApiConfig config) {
        Key key = Fields.key(object);
        JsonNode status = object.path("status");
        String set = Scalable.owner(object, Scalable.SET);
        return new Machine(
                key,
                Fields.uid(object),
                set.isEmpty()
                        ? Scalable.id(Scalable.POOL, key.namespace(), Scalable.owner(object, Scalable.POOL))
                        : Scalable.id(Scalable.SET, key.namespace(), set),
                object.at("/spec/providerID").asText(""),
                status.at("/nodeRef/name").asText(""),
                status.path("failureMessage")
                        .asText(status.at("/deprecated/v1beta1/failureMessage").asText("")),
                object.path("metadata").hasNonNull("deletionTimestamp"),
                Fields.annotations(object).get(config.key(DELETE_ANNOTATION)));
    }

    Machine beingDeleted() {
        return new Machine(key, uid, owner, providerId, nodeName, failure, true, mark);
    }

    /** Unlike the provider id, this is there from the start, and never changes. */
    String instanceId() {
        return key.toString();
    }
}
