package dev.trimtab.cli.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.NodesConfig;
import dev.trimtab.scaler.nodes.World;
import dev.trimtab.scaler.nodes.scaleup.Balancing;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodesFlagsTest {
    @Test
    void xelonsArgumentsAndFlagsThatOnlyTuneUpstreamAreAccepted() {
        NodesConfig config = World.config(
                "--max-nodes-per-scaleup=1",
                "--max-scale-down-parallelism=1",
                "--force-delete-unregistered-nodes=false",
                "--scale-up-from-zero=false",
                "-max-node-provision-time",
                "20m",
                "--ignore-taint=a",
                "--startup-taint=b",
                "--startup-taint-prefix=cni.example/",
                "--salvo-scale-up",
                "--max-inactivity=5m",
                "--enable-dynamic-resource-allocation=false",
                "--estimator=binpacking",
                "--memory-difference-ratio=0.1",
                "--max-free-difference-ratio=0.3");

        assertThat(config.up().maxNodesPerScaleUp()).isEqualTo(1);
        assertThat(config.up().balancing().tolerances()).isEqualTo(new Balancing.Tolerances(0.1, 0.05, 0.3));
        assertThat(config.scaleUpFromZero()).isFalse();
        assertThat(config.health().provisionTime()).isEqualTo(Duration.ofMinutes(20));
        assertThat(config.up().startupTaints().keys()).containsExactlyInAnyOrder("a", "b");
        assertThat(List.of("cni.example/starting", "b", "cni"))
                .map(key -> config.health().startupTaints().include(new Taint(key, "", Taint.NO_SCHEDULE)))
                .containsExactly(true, true, false);
    }

    @Test
    void whatIsNotImplementedOrMakesNoSenseIsRefusedByName() {
        for (String flag : List.of(
                "--expander=grpc",
                "--enable-provisioning-requests=true",
                "--scheduler-config-file=x",
                "--cores-total=9:1",
                "--memory-total=lots",
                "--gpu-total=0:4",
                "--drain-priority-config=1:2,3",
                "--drain-priority-config=9999999999:1",
                "--scale-down-utilization-threshold=NaN",
                "--scan-interval=0s",
                "--max-scale-down-parallelism=0",
                "--max-graceful-termination-sec=-1")) {
            assertThatThrownBy(() -> World.config(flag))
                    .as(flag)
                    .isInstanceOf(BadInput.class)
                    .hasMessageContaining(flag.split("=", 2)[0]);
        }
    }

    @Test
    void flagsThatContradictEachOtherAreRefused() {
        assertThatThrownBy(() -> World.config("--drain-priority-config=0:5", "--max-graceful-termination-sec=600"))
                .hasMessageContaining("cannot be combined");
        assertThatThrownBy(() -> World.config("--balancing-label=a", "--balancing-ignore-label=b"))
                .hasMessageContaining("cannot be combined");
    }
}
