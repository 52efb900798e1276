package dev.trimtab.scaler.nodes.live;

import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.nodes.buffer.Buffer;
import dev.trimtab.scaler.nodes.spec.BufferSpecs;
import java.util.Optional;

/** The cluster's CapacityBuffers and PodTemplates. Where the kind is not installed, there are no buffers to wait for. */
record BufferWatch(Informer<Buffer> buffers, Informer<Buffer.PodTemplate> templates) implements Source {

    BufferWatch(Cluster cluster) {
        this(
                cluster.watch(Query.all(Kind.CAPACITY_BUFFER), BufferSpecs::read),
                cluster.watch(Query.all(BufferSpecs.TEMPLATE).without(Views.UNREAD), BufferSpecs::template));
    }

    @Override
    public Optional<String> waitingFor() {
        return buffers.absent() ? Optional.empty() : buffers.waitingFor().or(templates::waitingFor);
    }
}
