package dev.trimtab.cli.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.provider.xelon.XelonAccount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ProviderFlagsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            gce          |                         |                                  | --cloud-provider: 'gce' is not one of
            aws          |                         |                                  | needs --nodes=min:max:name
            aws          | --node-group-auto-discovery=asg:tag= |                     | is not asg:tag=KEY
            aws          | --node-group-auto-discovery=clusterapi:a=b |               | is not asg:tag=KEY
            aws          | --cloud-config=aws.ini  |                                  | set AWS_ENDPOINT_URL
            xelon        |                         |                                  | needs --nodes=min:max:pool
            xelon        | --nodes=3:5             |                                  | --nodes: '3:5' is not min:max:id
            xelon        | --nodes=-1:5:a          |                                  | --nodes: '-1:5:a' is not min:max:id
            xelon        | --nodes=5:3:a           |                                  | has a maximum below its minimum
            xelon        | --nodes=0:3:a           |                                  | needs a minimum of 1
            xelon        | --nodes=1:3:../a        |                                  | is not a pool's id
            xelon        | --nodes=1:3:a --nodes=1:2:a |                              | --nodes: a is given twice
            xelon        | --nodes=1:3:a           | {"token": "s3cret"}              | client_id, cluster_id must be set
            xelon        | --nodes=1:3:a           | {"token": s3cret}                | is not JSON at line 1
            xelon        | --nodes=1:3:a           | {"tokn": "s3cret"}               | unknown key tokn
            xelon        | --nodes=1:3:a           | {"base_url": "http://127.0.0.1:1", "token": "s3cret x", "client_id": 1, "cluster_id": "c"} | token has characters
            xelon        | --nodes=1:3:a           | {"base_url": "http://me:s3cret@127.0.0.1:1", "token": "t", "client_id": 1, "cluster_id": "c"} | base_url takes no user
            clusterapi   | --nodes=1:3:a           |                                  | --nodes does not apply
            clusterapi   | --node-group-auto-discovery=asg:tag=x |                    | must start with clusterapi:
            clusterapi   | --node-group-auto-discovery=clusterapi:namespace= |        | 'namespace=' is not key=value
            clusterapi   |                         | {token: [s3cret                  | is not a valid kubeconfig
            clusterapi   |                         | kind: Config   | names no current context
            clusterapi   |                         | {"kind": "Config", "current-context": "a", "contexts": [{"name": "a", "context": {"cluster": "gone"}}]} | names no cluster
            externalgrpc |                         |                                  | needs --cloud-config
            externalgrpc |                         | {address: localhost}             | address: 'localhost' is not host:port
            externalgrpc |                         | {address: 'localhost:1', grpc_timeout: soon} | grpc_timeout: 'soon' is not a duration
            externalgrpc |                         | {address: 'localhost:1', cacert: ca.crt} | cert must be set
            externalgrpc |                         | {address: 'localhost:1', cert: absent.crt, key: k, cacert: c} | cert: cannot read absent.crt
            """)
    void aBadSettingStopsStartUpByNameAndQuotesNoSecret(String provider, String flags, String config, String message)
            throws IOException {
        List<String> arguments = new ArrayList<>(List.of("--cloud-provider=" + provider));
        if (flags != null) {
            arguments.addAll(List.of(flags.split(" ")));
        }
        if (config != null) {
            arguments.add("--cloud-config=" + Files.writeString(directory.resolve("config"), config));
        }
        ProviderFlags parsed = CommandLine.populateCommand(new ProviderFlags(), arguments.toArray(String[]::new));
        assertThatThrownBy(() ->
                        parsed.checked(GroupOptions.NONE, parsed.usualDoubt()).map(Supplier::get))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void xelonsEnvironmentNeedsEveryVariableAndForgivesAFinalNewline() {
        Map<String, String> environment = new HashMap<>(Map.of(
                "XELON_BASE_URL",
                "http://127.0.0.1:1/api/v2",
                "XELON_CLIENT_ID",
                "me",
                "XELON_KUBERNETES_CLUSTER_ID",
                "c"));
        assertThatThrownBy(() -> XelonAccount.read(null, environment)).hasMessage("XELON_TOKEN must be set for Xelon");
        environment.put("XELON_TOKEN", "s3cret\n");
        XelonAccount account = XelonAccount.read(null, environment);
        assertThat(account.token()).isEqualTo("s3cret");
        assertThat(account.toString()).doesNotContain("s3cret");
    }
}
