package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.sandbox.cloud.XelonCloud;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.provider.TestFleet;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XelonPoolsCommandTest {
    @AutoClose
    static Vertx vertx = Vertx.vertx();

    @AutoClose
    final TestFleet machines = new TestFleet("xelon");

    @AutoClose
    final XelonCloud cloud = new XelonCloud(vertx, machines.fleet().addPool("pt3s8gen7g", 3, "2", "4Gi"));

    final StringWriter out = new StringWriter();
    final StringWriter err = new StringWriter();

    @TempDir
    Path directory;

    @Test
    void poolsAreListedByTheIdThatNodesTakes() throws IOException {
        assertThat(run(cloud.environment().get("XELON_TOKEN"))).isZero();
        assertThat(out.toString())
                .isEqualToNormalizingWhitespace(
                        "ID NAME NODES CPU MEMORY DISK pt3s8gen7g pool pt3s8gen7g 3 2 4GB 100GB");
    }

    @Test
    void aWrongTokenFailsInOneLine() throws IOException {
        assertThat(run("wrong")).isEqualTo(1);
        assertThat(err.toString()).isEqualToIgnoringNewLines("trimtab: Xelon answered 401: Unauthenticated.");
    }

    private int run(String token) throws IOException {
        Map<String, String> given = cloud.environment();
        Path config = Files.writeString(
                directory.resolve("xelon.json"),
                Json.object()
                        .put("base_url", given.get("XELON_BASE_URL"))
                        .put("token", token)
                        .put("client_id", given.get("XELON_CLIENT_ID"))
                        .put("cluster_id", given.get("XELON_KUBERNETES_CLUSTER_ID"))
                        .toString());
        return new Cli(new PrintWriter(out), new PrintWriter(err), Map.of())
                .execute("xelon", "pools", "--cloud-config=" + config);
    }
}
