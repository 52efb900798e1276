package dev.trimtab.scaler.nodes.provider.externalgrpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trimtab.core.cost.Price;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.cloud.FleetService;
import dev.trimtab.lab.sandbox.cloud.GrpcCloud;
import dev.trimtab.lab.sandbox.cloud.VirtualMachines;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.serving.Credential;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ProviderError;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.TestFleet;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.DeleteRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.GroupReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.GroupRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.InstancesReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.NodeRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.Nothing;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.OptionsReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.OptionsRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.PriceReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.PriceRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.ResizeRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.TargetReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireInstance;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Date;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrpcProviderTest {
    private static final ChangeResult DONE = new ChangeResult.Done();

    @TempDir
    Path directory;

    @AutoClose
    final TestFleet machines = new TestFleet("cloud");

    final VirtualMachines fleet = machines.fleet().addPool("a", 3, "2", "4Gi").addPool("b", 3, "8", "32Gi");
    final Deque<AutoCloseable> opened = new ArrayDeque<>();
    Instant now = Instant.EPOCH;
    Authority authority = Authority.ALWAYS;
    CloudProvider provider;

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void overMutualTlsGroupsGrowAndShrinkWithinTheirBounds() {
        connect(GrpcCloud.withMutualTls(new FleetService(fleet, 2, 5), directory));
        NodeGroup a = group("a");
        assertThat(a.members()).containsOnlyKeys("a-1", "a-2", "a-3");
        assertThat(a.template().allocatable().cpuMillis()).isEqualTo(2000);
        assertThat(a.options()).isEqualTo(GroupOptions.NONE);
        assertThat(provider.grow(a, 3).problem()).contains("within 2 to 5");
        assertThat(provider.delete(a, a.instances().subList(0, 2)).values())
                .allMatch(result -> result.problem().contains("within"));
        assertThat(provider.grow(a, 2)).isEqualTo(DONE);
        assertThat(provider.grow(a, 1).problem()).contains("5 now");
        assertThat(provider.lowerTarget(group("a"), 1).problem()).contains("more than 4 instances");
        assertThat(provider.delete(a, List.of(a.members().get("a-2")))).containsValue(DONE);
        assertThat(fleet.vms("a"))
                .filteredOn(vm -> vm.phase() == VirtualMachines.Phase.STOPPING)
                .extracting(VirtualMachines.Vm::name)
                .containsExactly("a-2");
        assertThat(group("a").target()).isEqualTo(4);
    }

    @Test
    void eitherSideRefusesAStrangersCertificateAndARenewedOneIsPickedUp() throws IOException {
        GrpcCloud server = GrpcCloud.withMutualTls(new FleetService(fleet, 2, 5), directory);
        Credential stranger = Credential.authority("CN=externalgrpc", Instant.now(), Duration.ofDays(1));
        Credential client = stranger.issue("CN=trimtab", List.of(), Instant.now());
        String certificate = replace("grpc-client.crt", client.certificatePem());
        String key = replace("grpc-client.key", client.keyPem());
        connect(server);
        assertThatThrownBy(() -> group("a")).isInstanceOf(Failure.class);

        replace("grpc-client.crt", certificate);
        replace("grpc-client.key", key);
        String trusted = replace("grpc-ca.crt", stranger.certificatePem());
        connect(server);
        assertThatThrownBy(() -> group("a")).isInstanceOf(Failure.class).hasMessageContaining("UNAVAILABLE");

        replace("grpc-ca.crt", trusted);
        await().pollInSameThread().ignoreExceptions().until(() -> group("a").target() == 3);
    }

    @Test
    void aKeyInPkcs1AsCertManagerIssuesItIsAccepted() throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        X500Principal name = new X500Principal("CN=trimtab");
        StringWriter certificate = new StringWriter();
        StringWriter key = new StringWriter();
        try (JcaPEMWriter certificates = new JcaPEMWriter(certificate);
                JcaPEMWriter privateKeys = new JcaPEMWriter(key)) {
            certificates.writeObject(new JcaX509v3CertificateBuilder(
                            name, BigInteger.ONE, Date.from(now), Date.from(now), name, keys.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate())));
            privateKeys.writeObject(keys.getPrivate());
        }
        Path certificateFile = Files.writeString(directory.resolve("rsa.crt"), certificate.toString());
        Path keyFile = Files.writeString(directory.resolve("rsa.key"), key.toString());
        assertThat(key.toString()).contains("BEGIN RSA");
        assertThat(Channels.credentials(new GrpcConfig.Tls(certificateFile, keyFile, certificateFile)))
                .isInstanceOf(TlsChannelCredentials.class);
        assertThatThrownBy(() ->
                        Channels.credentials(new GrpcConfig.Tls(certificateFile, certificateFile, certificateFile)))
                .hasMessageContaining("cert and key");
    }

    @Test
    void aBrokenGroupStopsNoOther() {
        serve(new FleetService(fleet, 2, 5) {
            @Override
            public void nodeGroupTargetSize(GroupRequest request, StreamObserver<TargetReply> reply) {
                if (request.getId().equals("a")) {
                    reply.onError(Status.UNKNOWN
                            .withDescription("no such scaling group")
                            .asException());
                } else {
                    super.nodeGroupTargetSize(request, reply);
                }
            }
        });
        assertThat(group("a").problem()).contains("no such scaling group");
        assertThat(provider.grow(group("b"), 1)).isEqualTo(DONE);
    }

    @Test
    void anOrderWhoseAnswerIsLostCountsForAWhileButARefusedOneDoesNot() {
        serve(new FleetService(fleet, 2, 5) {
            @Override
            public void nodeGroupIncreaseSize(ResizeRequest request, StreamObserver<Nothing> reply) {
                reply.onError((request.getId().equals("a") ? Status.DEADLINE_EXCEEDED : Status.RESOURCE_EXHAUSTED)
                        .asException());
            }
        });
        assertThat(provider.grow(group("a"), 2)).isInstanceOf(ChangeResult.Unknown.class);
        assertThat(provider.grow(group("b"), 2))
                .isInstanceOfSatisfying(
                        ChangeResult.Refused.class,
                        refused -> assertThat(refused.error())
                                .returns("RESOURCE_EXHAUSTED", ProviderError::code)
                                .returns(false, ProviderError::conflict));
        assertThat(group("b").target()).isEqualTo(3);
        fleet.order("a");
        assertThat(group("a").target()).isEqualTo(5);
        now = now.plusSeconds(301);
        assertThat(group("a").target()).isEqualTo(4);
    }

    @Test
    void aServerWhoseReadsLagCannotBeLedBelowItsMinimum() {
        List<DeleteRequest> deletions = new CopyOnWriteArrayList<>();
        serve(new FleetService(fleet, 2, 5) {
            @Override
            public void nodeGroupDeleteNodes(DeleteRequest request, StreamObserver<Nothing> reply) {
                deletions.add(request);
                answer(reply, Nothing.getDefaultInstance());
            }
        });
        NodeGroup a = group("a");
        assertThat(provider.delete(a, List.of(a.members().get("a-1")))).containsValue(DONE);
        assertThat(provider.delete(a, List.of(a.members().get("a-1")))).containsValue(DONE);
        assertThat(provider.delete(a, List.of(a.members().get("a-2")))).doesNotContainValue(DONE);
        assertThat(group("a").target()).isEqualTo(2);
        assertThat(group("a").members().get("a-1").state()).isEqualTo(Instance.State.DELETING);
        assertThat(deletions)
                .flatMap(DeleteRequest::getNodesList)
                .extracting(node -> node.getName())
                .containsExactly("a-1");
    }

    @Test
    void aNodeThatTheServerDoesNotManageIsNeitherAMemberNorUnregistered() {
        serve(new FleetService(fleet, 0, 5) {
            @Override
            public void nodeGroupForNode(NodeRequest request, StreamObserver<GroupReply> reply) {
                answer(reply, GroupReply.getDefaultInstance());
            }
        });
        NodeGroup a = group("a");
        assertThat(a.members()).isEmpty();
        assertThat(a.instances()).hasSize(3).allMatch(instance -> instance.state() == Instance.State.UNKNOWN);
        provider.delete(a, a.instances());
        assertThat(fleet.size("a")).isEqualTo(3);
    }

    @Test
    void anOptionalCallThatFailsWithUnknownIsOptional() {
        serve(new FleetService(fleet, 2, 5) {
            @Override
            public void nodeGroupGetOptions(OptionsRequest request, StreamObserver<OptionsReply> reply) {
                reply.onError(Status.UNKNOWN.withDescription("Not implemented").asException());
            }
        });

        assertThat(group("a").problem()).isNull();
        assertThat(provider.grow(group("a"), 1)).isEqualTo(DONE);
    }

    @Tag("limits")
    @Test
    void aReplyJustWithinTheLimitIsRead() {
        serve(new FleetService(fleet, 2, 5) {
            @Override
            public void nodeGroupNodes(GroupRequest request, StreamObserver<InstancesReply> reply) {
                answer(
                        reply,
                        InstancesReply.newBuilder()
                                .addInstances(WireInstance.newBuilder().setId("x".repeat((4 << 20) - 10)))
                                .build());
            }
        });

        assertThat(group("a").instances()).hasSize(1);
    }

    @Tag("limits")
    @Test
    void anOversizedOrSelfContradictingReplyIsTheGroupsProblem() {
        serve(new FleetService(fleet, 2, 5) {
            @Override
            public void nodeGroupNodes(GroupRequest request, StreamObserver<InstancesReply> reply) {
                WireInstance instance = WireInstance.newBuilder()
                        .setId("x".repeat(request.getId().equals("a") ? 2 << 20 : 1))
                        .build();
                answer(
                        reply,
                        InstancesReply.newBuilder()
                                .addInstances(instance)
                                .addInstances(instance)
                                .build());
            }
        });
        assertThat(group("a").problem()).contains("exceeds maximum size 4194304");
        assertThat(group("b").problem()).contains("one instance twice");
    }

    @Test
    void anObserverSendsNoChangeAndNoCleanUp() {
        AtomicBoolean cleaned = new AtomicBoolean();
        authority = Authority.OBSERVER;
        serve(new FleetService(fleet, 2, 5) {
            @Override
            public void cleanup(Nothing request, StreamObserver<Nothing> reply) {
                cleaned.set(true);
                super.cleanup(request, reply);
            }
        });
        NodeGroup a = group("a");
        assertThat(provider.grow(a, 1)).isInstanceOf(ChangeResult.Withheld.class);
        assertThat(provider.delete(a, a.instances().subList(0, 1)))
                .containsValue(new ChangeResult.Withheld("--observe is set"));
        assertThat(group("a")).isEqualTo(a);
        provider.close();
        assertThat(cleaned).isFalse();
    }

    private String replace(String file, String content) throws IOException {
        String before = Files.readString(directory.resolve(file));
        Files.writeString(directory.resolve(file), content);
        return before;
    }

    private void serve(FleetService service) {
        connect(GrpcCloud.inPlainText(service, directory));
    }

    private void connect(GrpcCloud server) {
        GrpcConfig read = GrpcConfig.read(server.config());
        provider = new GrpcProvider(
                new GrpcConfig(read.address(), read.tls(), Duration.ofSeconds(60)),
                GroupOptions.NONE,
                Duration.ofMinutes(5),
                authority,
                () -> now);
        opened.push(server);
        opened.push(provider);
    }

    private NodeGroup group(String id) {
        return provider.refresh(machines.nodes()).stream()
                .filter(group -> group.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theServersPriceForAnHourIsAskedForOnceAndABadOneIsNotFree() {
        List<PriceRequest> asked = new CopyOnWriteArrayList<>();
        connect(GrpcCloud.withMutualTls(
                new FleetService(fleet, 2, 5) {
                    @Override
                    public void pricingNodePrice(PriceRequest request, StreamObserver<PriceReply> reply) {
                        asked.add(request);
                        answer(
                                reply,
                                PriceReply.newBuilder()
                                        .setPrice(request.getNode().getName().startsWith("a-") ? 0.25 : 0)
                                        .build());
                    }
                },
                directory));

        NodeGroup a = group("a");
        NodeGroup b = group("b");
        assertThat(a.priceOf(a.template(), PriceList.EMPTY)).isEqualTo(new Price(0.25, Price.Source.PROVIDER));
        assertThat(b.priceOf(b.template(), PriceList.EMPTY).estimated()).isTrue();
        assertThat(b.prices().problem()).contains("0.0");
        assertThat(asked)
                .hasSize(2)
                .allMatch(request ->
                        request.getEnd().getSeconds() - request.getStart().getSeconds() == 3600
                                && request.getOldEnd().equals(request.getEnd()));
    }
}
