package dev.trimtab.scaler.nodes.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.scaler.nodes.drain.NodeApi;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** {@link NodeApi} on the API server and the provider. */
public record NodeWrites(ApiServer api, Writes writes, BiFunction<NodeGroup, List<Instance>, ChangeResult> deletion)
        implements NodeApi {
    /** Kubelets and controllers write to Nodes all the time, so a conflict means only that we must look again. */
    private static final int ATTEMPTS = 8;

    @Override
    public Optional<Node> read(Node node) {
        return fetch(node).map(object -> decode(object, Nodes::read));
    }

    @Override
    public List<Pod> podsOn(Node node) {
        return list(Query.all(Kind.POD).withFields("spec.nodeName=" + node.name()), Pods::read);
    }

    List<Node> nodes() {
        return list(Query.all(Kind.NODE), Nodes::read);
    }

    @Override
    public boolean edit(Node node, UnaryOperator<Node> change) {
        for (int attempt = 1; ; attempt++) {
            JsonNode object = fetch(node).orElse(null);
            if (object == null) {
                return false;
            }
            Node before = decode(object, Nodes::read);
            Node after = change.apply(before);
            if (after.equals(before)) {
                return false;
            }
            WriteResult outcome = writes.patch(Kind.NODE, node.ref().key(), NodePatch.between(object, before, after));
            if (outcome.done() || outcome.failedWith(404)) {
                return outcome.done();
            }
            if (!outcome.failedWith(409) || attempt == ATTEMPTS) {
                throw new Failure("the Node could not be changed: " + outcome.problem());
            }
        }
    }

    @Override
    public Optional<String> evict(Pod pod, Duration grace) {
        return refusal(pod, writes.evict(pod, grace));
    }

    @Override
    public Optional<String> surge(Pod pod, SurgeMark mark) {
        return refusal(pod, writes.surge(pod, mark));
    }

    @Override
    public Optional<String> refusalToEvict(Pod pod) {
        return refusal(pod, writes.dryRunEviction(pod));
    }

    private Optional<String> refusal(Pod pod, WriteResult outcome) {
        if (outcome.failedWith(0)) {
            throw new Failure(outcome.problem());
        }
        // The API server also answers 409 when it loses a race for the budget, and the pod is then still there.
        boolean gone = outcome.failedWith(404) || (outcome.failedWith(409) && replaced(pod));
        return outcome.done() || gone ? Optional.empty() : Optional.of(outcome.problem());
    }

    @Override
    public ChangeResult delete(NodeGroup group, List<Instance> instances) {
        return deletion.apply(group, instances);
    }

    private <T> List<T> list(Query query, Function<JsonNode, T> decoder) {
        List<T> items = new ArrayList<>();
        Reply reply = api.list(query, object -> items.add(decode(object, decoder)));
        if (!reply.ok()) {
            throw new Failure(query.kind() + " could not be listed: " + reply.problem());
        }
        return items;
    }

    private boolean replaced(Pod pod) {
        Reply reply = api.get(Kind.POD, pod.key());
        return reply.notFound() || (reply.ok() && !Fields.uid(reply.body()).equals(pod.uid()));
    }

    private Optional<JsonNode> fetch(Node node) {
        Reply reply = api.get(Kind.NODE, node.ref().key());
        if (!reply.ok() && !reply.notFound()) {
            throw new Failure("the Node could not be read: " + reply.problem());
        }
        return Optional.of(reply.body())
                .filter(object -> reply.ok() && Fields.uid(object).equals(node.uid()));
    }

    /** An object that cannot be read may be the very pod that forbids the drain. */
    private static <T> T decode(JsonNode object, Function<JsonNode, T> decoder) {
        try {
            return decoder.apply(object);
        } catch (RuntimeException e) {
            throw new Failure(Fields.key(object) + " could not be read: " + e.getMessage(), e);
        }
    }
}
