package dev.trimtab.platform.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.lab.bench.cluster.load.Fixtures;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.cluster.decode.Views;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlimTreeTest {
    @Test
    void aBulkyPodDecodesAsItDoesWhole() throws IOException {
        ObjectNode pod = Fixtures.pod(Fixtures.key("shop"), "uid", 1);
        JsonNode slim = slim(pod);
        assertThat(slim.toString().length()).isLessThan(pod.toString().length() / 2);
        assertThat(Pods.read(slim)).isEqualTo(Pods.read(pod));
    }

    @Test
    void labelsAndResourcesThatAreNamedLikeUnreadPartsStay() throws IOException {
        JsonNode pod = Json.documents("""
                metadata: {name: a, labels: {env: prod, user: x, managedFields: y}}
                spec:
                  nodeSelector: {images: cached}
                  containers: [{name: app, env: [{name: A}], resources: {requests: {cpu: 0.5, secret: 10000000000}}}]
                """).getFirst();
        assertThat(slim(pod).at("/spec/containers/0").has("env")).isFalse();
        assertThat(Pods.read(slim(pod))).isEqualTo(Pods.read(pod));
    }

    @Test
    void noDecoderOfTheViewNamesAnUnreadPart() throws IOException {
        for (String decoder : List.of("Fields", "NamespaceRules", "Nodes", "PodSpecs", "Pods", "Workloads")) {
            assertThat(Files.readString(
                            Path.of("src/main/java/dev/trimtab/platform/cluster/decode", decoder + ".java")))
                    .as(decoder)
                    .doesNotContainPattern("[\"/](" + String.join("|", Views.UNREAD) + ")[\"/]");
        }
    }

    private static JsonNode slim(JsonNode object) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(object.toString())) {
            parser.nextToken();
            return SlimTree.read(parser, Views.UNREAD);
        }
    }
}
