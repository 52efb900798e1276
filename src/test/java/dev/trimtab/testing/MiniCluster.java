package dev.trimtab.testing;

import static dev.trimtab.testing.Builders.merged;
import static dev.trimtab.testing.Builders.newNode;
import static dev.trimtab.testing.Builders.newPod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.FitError;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.PodFit;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.platform.cluster.decode.StorageObjects;
import dev.trimtab.platform.cluster.decode.Views;
import java.util.List;
import java.util.Optional;

/** A view and its storage, filled by {@link Builders}. Nothing happens in it by itself. */
public class MiniCluster {

    public final ClusterView view = new ClusterView();
    public final Storage storage = new Storage();

    public Node node(String name, String... fragments) {
        Node node = newNode(name, fragments);
        view.nodes().put(Key.clusterWide(name), node);
        return node;
    }

    public Pod resident(String name, String node, String... fragments) {
        return put(newPod(name, fragments).onNode(node));
    }

    public Pod put(Pod pod) {
        view.pods().put(pod.key(), pod);
        return pod;
    }

    /** Each is a whole object of any kind, without its outer braces. */
    public void objects(String... objects) {
        for (String text : objects) {
            JsonNode object = merged("{}", text);
            assertThat(StorageObjects.put(storage, object) || Views.put(view, object))
                    .isTrue();
        }
    }

    public Snapshot snapshot() {
        return Snapshot.of(view, storage);
    }

    /** The names of the nodes that take such a pod. */
    public List<String> fitting(String... podFragments) {
        Snapshot snapshot = snapshot();
        PodFit fit = snapshot.fit(newPod("probe", podFragments));
        return snapshot.nodes().stream()
                .filter(node -> fit.on(node) == null)
                .map(NodeInfo::name)
                .toList();
    }

    /** Empty if such a pod fits the node. */
    public String refusal(String node, String... podFragments) {
        Snapshot snapshot = snapshot();
        return Optional.ofNullable(snapshot.fit(newPod("probe", podFragments))
                        .on(snapshot.node(node).orElseThrow()))
                .map(FitError::toString)
                .orElse("");
    }
}
