package dev.trimtab.lab.sandbox.demo;

import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.lab.sandbox.kubelet.Behaviour;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import java.util.List;

/** {@code php} goes 1, 4, 5, and back to 1 after the load ends. */
record HorizontalExample(ExampleContext stage) implements Example {
    @Override
    public List<String> flags() {
        return List.of(
                "--horizontal-pod-autoscaler-sync-period=3s",
                "--horizontal-pod-autoscaler-downscale-stabilization=10s");
    }

    @Override
    public String play() {
        List<Integer> counts = stage.replicaCounts(Kind.of(WorkloadKind.DEPLOYMENT));
        Informer<SeenPod> pods = stage.watch(Kind.POD, SeenPod::of);
        stage.say("php requests 200m and uses 500m a pod; the target is 50%, with 1 to 5 replicas");
        stage.applyExample();
        stage.await("five ready php pods", () -> SeenPod.serving(pods), ready -> ready == 5);

        stage.say("the load on php ends");
        stage.kube().annotate("Deployment", stage.namespace() + "/php", Behaviour.PREFIX + "cpu", "5m");
        stage.await("php to have one pod", () -> pods.all().size(), count -> count == 1);
        stage.await(
                "an Event about the rescale", () -> stage.hasEvent("HorizontalScaler", "php", "SuccessfulRescale", ""));

        ExampleContext.require(
                counts.equals(List.of(1, 4, 5, 1)), "php's replicas went " + counts + ", not [1, 4, 5, 1]");
        return "php's replicas went " + counts;
    }
}
