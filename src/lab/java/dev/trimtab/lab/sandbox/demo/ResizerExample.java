package dev.trimtab.lab.sandbox.demo;

import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import java.util.List;

/** {@code heapster} gets the size for a cluster of 100 nodes. */
record ResizerExample(ExampleContext stage) implements Example {
    static final int NODES = 100;

    @Override
    public List<String> flags() {
        return List.of();
    }

    @Override
    public String play() {
        Informer<SeenPod> pods = stage.watch(Kind.POD, SeenPod::of);
        stage.say("heapster is to have 80m + 0.5m and 140Mi + 4Mi a node, and there are " + NODES + " nodes");
        stage.applyExample();

        SeenPod.Size wanted = new SeenPod.Size(SeenPod.amounts("125m", "500Mi"), SeenPod.amounts("125m", "500Mi"));
        stage.await(
                "one ready pod with " + wanted,
                pods::all,
                all -> all.size() == 1
                        && all.getFirst().serving()
                        && all.getFirst().size().equals(wanted));

        SeenPod.Size template =
                SeenPod.Size.of(stage.get("Deployment", "heapster").at("/spec/template/spec"));
        int nodes = stage.kube().list("Node", "").size();
        ExampleContext.require(template.equals(wanted), "heapster's template has " + template);
        ExampleContext.require(nodes == NODES, "the cluster has " + nodes + " nodes, not " + NODES);
        return "at " + nodes + " nodes heapster has " + template;
    }
}
