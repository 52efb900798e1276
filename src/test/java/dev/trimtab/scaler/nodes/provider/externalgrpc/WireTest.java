package dev.trimtab.scaler.nodes.provider.externalgrpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.ProviderError;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.CloudProviderGrpc;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.InstancesReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.TemplateReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages are built here from bare field numbers, since the stand-in shares our .proto and would share its faults. */
class WireTest {
    @Test
    void theServiceHasUpstreamsName() {
        assertThat(CloudProviderGrpc.getGPULabelMethod().getFullMethodName())
                .isEqualTo("clusterautoscaler.cloudprovider.v1.externalgrpc.CloudProvider/GPULabel");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aTemplateIsReadUnderEitherNumber(int number) throws IOException {
        ByteString node = join(
                field(1, text(1, "big"), field(11, text(1, "disk"), text(2, "ssd"))),
                field(2, field(5, text(1, "gpu"), text(2, "yes"), text(3, "NoSchedule"))),
                field(
                        3,
                        field(1, text(1, "cpu"), field(2, text(1, "4"))),
                        field(2, text(1, "cpu"), field(2, text(1, "3900m")))));
        Node template = Wire.template("a", TemplateReply.parseFrom(field(number, node)));
        assertThat(template.name()).isEqualTo("big");
        assertThat(template.labels()).isEqualTo(Map.of("disk", "ssd"));
        assertThat(template.taints()).containsExactly(new Taint("gpu", "yes", "NoSchedule"));
        assertThat(template.capacity().cpuMillis()).isEqualTo(4000);
        assertThat(template.allocatable().cpuMillis()).isEqualTo(3900);
    }

    @Test
    void durationsAreReadUnderEitherNumberAndSentUnderBoth() throws IOException {
        ByteString old = join(
                field(3, number(1, 60_000_000_000L)),
                field(4, number(1, 120_000_000_000L)),
                field(5, number(1, 180_000_000_000L)));
        ByteString current = join(field(8, number(1, 60)), field(9, number(1, 120)), field(10, number(1, 180)));
        GroupOptions options = new GroupOptions(
                0.0, 0.0, Duration.ofMinutes(1), Duration.ofMinutes(2), Duration.ofMinutes(3), null, false, false);
        assertThat(Wire.options(WireOptions.parseFrom(old))).isEqualTo(options);
        assertThat(Wire.options(WireOptions.parseFrom(current))).isEqualTo(options);
        assertThat(Wire.options(options).toByteString()).isEqualTo(join(old, current));
    }

    @Test
    void aZeroProvisionTimeLeavesTheFlagInForce() throws IOException {
        assertThat(Wire.options(WireOptions.parseFrom(field(10))).maxNodeProvisionTime())
                .isNull();
    }

    @Test
    void instancesCarryTheirStateAndCreationError() throws IOException {
        InstancesReply reply = InstancesReply.parseFrom(join(
                field(1, text(1, "plain")),
                field(
                        1,
                        text(1, "failed"),
                        field(2, number(1, 2), field(2, text(1, "Quota"), text(2, "none left"), number(3, 1)))),
                field(1, text(1, "going"), field(2, number(1, 3))),
                field(1, text(1, "novel"), field(2, number(1, 9)))));
        assertThat(reply.getInstancesList().stream().map(Wire::instance))
                .containsExactly(
                        Instance.of("plain", Instance.State.RUNNING),
                        Instance.failed("failed", ProviderError.other("Quota", "none left")),
                        Instance.of("going", Instance.State.DELETING),
                        Instance.of("novel", Instance.State.UNKNOWN));
    }

    private static ByteString field(int number, ByteString... parts) {
        return encoded(number, UnknownFieldSet.Field.newBuilder().addLengthDelimited(join(parts)));
    }

    private static ByteString text(int number, String text) {
        return field(number, ByteString.copyFromUtf8(text));
    }

    private static ByteString number(int number, long value) {
        return encoded(number, UnknownFieldSet.Field.newBuilder().addVarint(value));
    }

    private static ByteString encoded(int number, UnknownFieldSet.Field.Builder field) {
        return UnknownFieldSet.newBuilder()
                .addField(number, field.build())
                .build()
                .toByteString();
    }

    private static ByteString join(ByteString... parts) {
        return ByteString.copyFrom(List.of(parts));
    }
}
