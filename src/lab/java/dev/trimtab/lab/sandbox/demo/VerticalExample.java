package dev.trimtab.lab.sandbox.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** {@code hamster}'s pods are evicted one at a time, and come back with the recommended size. */
record VerticalExample(ExampleContext stage) implements Example {
    @Override
    public List<String> flags() {
        return List.of("--recommender-interval=2s", "--updater-interval=8s", "--min-history-to-shrink=10s");
    }

    @Override
    public String play() {
        Informer<SeenPod> pods = stage.watch(Kind.POD, SeenPod::of);
        Map<Key, SeenPod.Size> evicted = new ConcurrentHashMap<>();
        AtomicLong fewestServing = new AtomicLong(Long.MAX_VALUE);
        pods.listen(change -> {
            if (change.latest().evicted()) {
                evicted.put(change.key(), change.latest().size());
            }
            if (!evicted.isEmpty()) {
                fewestServing.accumulateAndGet(SeenPod.serving(pods), Math::min);
            }
        });
        // On a busy machine a JVM's very first review can outlast the webhook's timeout, and cost a third eviction.
        stage.await("the webhook to answer", this::webhookAnswers);
        stage.say("hamster's two pods use half a core each, and request 100m and 50Mi");
        stage.applyExample();

        SeenPod.Size wanted = new SeenPod.Size(SeenPod.amounts("587m", "262144k"), SeenPod.amounts("2348m", "500Mi"));
        Resources target = stage.await("a recommendation", this::recommended, amounts -> !amounts.isEmpty());
        ExampleContext.require(
                target.equals(wanted.requests()), "the recommendation is " + target + ", not " + wanted.requests());
        List<SeenPod> replacements = stage.await(
                "two ready pods with " + wanted,
                pods::all,
                all -> all.size() == 2
                        && all.stream()
                                .allMatch(pod -> pod.serving() && pod.size().equals(wanted)));

        SeenPod.Size template =
                SeenPod.Size.of(stage.get("Deployment", "hamster").at("/spec/template/spec"));
        ExampleContext.require(!template.equals(wanted), "the size came from the pod template, not from the webhook");
        ExampleContext.require(
                evicted.size() == 2 && evicted.values().stream().allMatch(template::equals),
                "the two first pods should have been evicted, but these were: " + evicted);
        ExampleContext.require(fewestServing.get() >= 1, "both pods were down at once");
        return "hamster's pods were evicted one at a time, and came back with "
                + replacements.getFirst().size();
    }

    /** It gives a VPA without an update policy the default one. */
    private boolean webhookAnswers() {
        ObjectNode vpa = Kind.VPA.blank(new Key("default", "probe"));
        vpa.withObject("/spec/targetRef")
                .put("apiVersion", "apps/v1")
                .put("kind", "Deployment")
                .put("name", "probe");
        return stage.kube()
                .send("POST", Kind.VPA.path("default") + "?dryRun=All", ApiServer.JSON, vpa)
                .path("spec")
                .has("updatePolicy");
    }

    private Resources recommended() {
        return Fields.resources(stage.get("VerticalPodAutoscaler", "hamster-vpa")
                .at("/status/recommendation/containerRecommendations/0/target"));
    }
}
