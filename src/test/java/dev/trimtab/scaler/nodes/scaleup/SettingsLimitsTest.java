package dev.trimtab.scaler.nodes.scaleup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.live.PriorityConfigMap;
import dev.trimtab.scaler.nodes.provider.ConfigFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("limits")
class SettingsLimitsTest {
    @Test
    void aCloudConfigMayHave1MiB(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("config"), new byte[1 << 20]);
        assertThat(ConfigFiles.read("--cloud-config", file)).hasSize(1 << 20);

        Files.write(file, new byte[(1 << 20) + 1]);
        assertThatThrownBy(() -> ConfigFiles.read("--cloud-config", file)).hasMessageContaining("larger than 1 MiB");
    }

    @Test
    void aListOfPrioritiesMayHave64KiB() {
        assertThat(priorities(64 << 10).rank(List.of("pool")).of("pool")).isEqualTo(10);
        assertThat(priorities((64 << 10) + 1).rank(List.of("pool")).message()).contains("longer than 64 KiB");
    }

    private static Priorities priorities(int length) {
        return PriorityConfigMap.read(Json.object()
                .set("data", Json.object().put("priorities", Strings.padEnd("10: [pool]", length, ' '))));
    }
}
