package dev.trimtab.lab.sandbox.cloud;

import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.CloudProviderGrpc;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.DeleteRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.GroupReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.GroupRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.GroupsReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.InstancesReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.KubernetesNode;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.NodeRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.Nothing;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.ResizeRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.TargetReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.TemplateReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireGroup;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireInstance;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireNode;
import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.stream.IntStream;

/** A {@link VirtualMachines} behind the externalgrpc protocol. It enforces no bounds, and a test overrides a call to break it. */
public class FleetService implements CloudProviderGrpc.AsyncService {
    private final VirtualMachines fleet;
    private final int min;
    private final int max;

    /** The bounds are those of every pool. */
    public FleetService(VirtualMachines fleet, int min, int max) {
        this.fleet = fleet;
        this.min = min;
        this.max = max;
    }

    public static <T> void answer(StreamObserver<T> reply, T message) {
        reply.onNext(message);
        reply.onCompleted();
    }

    @Override
    public void refresh(Nothing request, StreamObserver<Nothing> reply) {
        answer(reply, request);
    }

    @Override
    public void cleanup(Nothing request, StreamObserver<Nothing> reply) {
        answer(reply, request);
    }

    @Override
    public void nodeGroups(Nothing request, StreamObserver<GroupsReply> reply) {
        answer(
                reply,
                GroupsReply.newBuilder()
                        .addAllGroups(fleet.pools().stream().map(this::group).toList())
                        .build());
    }

    @Override
    public void nodeGroupForNode(NodeRequest request, StreamObserver<GroupReply> reply) {
        String pool = vm(request.getNode()).map(VirtualMachines.Vm::pool).orElse("");
        answer(reply, GroupReply.newBuilder().setGroup(group(pool)).build());
    }

    @Override
    public void nodeGroupTargetSize(GroupRequest request, StreamObserver<TargetReply> reply) {
        answer(
                reply,
                TargetReply.newBuilder()
                        .setTargetSize(fleet.size(request.getId()))
                        .build());
    }

    @Override
    public void nodeGroupNodes(GroupRequest request, StreamObserver<InstancesReply> reply) {
        InstancesReply.Builder instances = InstancesReply.newBuilder();
        for (VirtualMachines.Vm vm : fleet.vms(request.getId())) {
            instances
                    .addInstancesBuilder()
                    .setId(fleet.node(vm).providerId())
                    .getStatusBuilder()
                    .setState(
                            switch (vm.phase()) {
                                case BOOTING -> WireInstance.State.CREATING;
                                case RUNNING -> WireInstance.State.RUNNING;
                                case STOPPING -> WireInstance.State.DELETING;
                            });
        }
        answer(reply, instances.build());
    }

    @Override
    public void nodeGroupIncreaseSize(ResizeRequest request, StreamObserver<Nothing> reply) {
        IntStream.range(0, request.getDelta()).forEach(_ -> fleet.order(request.getId()));
        answer(reply, Nothing.getDefaultInstance());
    }

    @Override
    public void nodeGroupDeleteNodes(DeleteRequest request, StreamObserver<Nothing> reply) {
        request.getNodesList().forEach(node -> vm(node).ifPresent(fleet::delete));
        answer(reply, Nothing.getDefaultInstance());
    }

    @Override
    public void nodeGroupTemplateNodeInfo(GroupRequest request, StreamObserver<TemplateReply> reply) {
        SandboxMachine machine = fleet.node(new VirtualMachines.Vm(request.getId(), 0, VirtualMachines.Phase.BOOTING));
        KubernetesNode.Builder node = KubernetesNode.newBuilder();
        node.getMetadataBuilder().setName(machine.name()).putAllLabels(machine.labels());
        machine.capacity().amounts().forEach((resource, quantity) -> {
            var amount = KubernetesNode.Amount.newBuilder()
                    .setText(quantity.toString())
                    .build();
            node.getStatusBuilder().putCapacity(resource, amount).putAllocatable(resource, amount);
        });
        answer(reply, TemplateReply.newBuilder().setNode(node).build());
    }

    private WireGroup group(String id) {
        return WireGroup.newBuilder().setId(id).setMinSize(min).setMaxSize(max).build();
    }

    private Optional<VirtualMachines.Vm> vm(WireNode node) {
        return fleet.pools().stream()
                .flatMap(pool -> fleet.vms(pool).stream())
                .filter(vm -> fleet.node(vm).providerId().equals(node.getProviderId()))
                .findFirst();
    }
}
