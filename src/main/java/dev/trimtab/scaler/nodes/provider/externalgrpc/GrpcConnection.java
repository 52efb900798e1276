package dev.trimtab.scaler.nodes.provider.externalgrpc;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import dev.trimtab.core.model.Durations;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.CloudProviderGrpc;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.concurrent.TimeUnit;

/** The channel to the server, with a deadline on each call. */
final class GrpcConnection implements AutoCloseable {
    private static final int LONGEST_MESSAGE = 300;

    private final GrpcConfig config;
    private volatile ManagedChannel channel;

    GrpcConnection(GrpcConfig config) {
        this.config = config;
        this.channel = Channels.open(config);
    }

    /** For one call, which throws {@link StatusRuntimeException}. */
    CloudProviderGrpc.CloudProviderBlockingStub call() {
        return CloudProviderGrpc.newBlockingStub(channel)
                .withDeadlineAfter(config.timeout().toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Reads the certificates again, since a renewal is one reason for a connection to fail. */
    void reopen() {
        ManagedChannel old = channel;
        channel = Channels.open(config);
        old.shutdown();
    }

    /** Whether the server was not heard, as opposed to having said no. */
    static boolean unanswered(StatusRuntimeException failure) {
        return switch (failure.getStatus().getCode()) {
            case DEADLINE_EXCEEDED, UNAVAILABLE, CANCELLED -> true;
            // A server's own status has no cause; one made on our side, as for a broken stream, has.
            default ->
                failure.getStatus().getCause() != null || failure.getStatus().getCode() == Status.Code.INTERNAL;
        };
    }

    String describe(StatusRuntimeException failure) {
        Status status = failure.getStatus();
        if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
            return "the gRPC server did not answer within " + Durations.format(config.timeout());
        }
        Throwable cause = status.getCause();
        String words = cause == null
                ? status.getDescription()
                : Throwables.getRootCause(cause).getMessage();
        return "the gRPC call to " + config.address() + " ended with " + status.getCode()
                + (words == null
                        ? ""
                        : ": " + Ascii.truncate(words.replaceAll("\\p{Cntrl}", " "), LONGEST_MESSAGE, "..."));
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
