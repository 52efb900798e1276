package dev.trimtab.platform.cluster;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.trimtab.platform.threads.Pulse;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;

/** The body of a list or a watch as a blocking stream. It asks for a few chunks at a time, so a slow reader buffers little. */
final class BodyStream extends InputStream {
    /** The transport's chunks have at most 8 KiB. */
    private static final int CHUNKS_AT_ONCE = 8;

    private static final long LONGEST_RETRY_AFTER_SECONDS = 60;

    private final BlockingQueue<Optional<ByteBuffer>> chunks = new LinkedBlockingQueue<>();
    private final long deadlineNanos;
    private final HttpResponse<AsyncBody> response;
    private final CompletableFuture<Void> done;
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private boolean ended;

    /** Chunks that have been asked for and not yet taken. */
    private int awaited;

    BodyStream(HttpClient http, HttpRequest request, Duration deadline) throws IOException {
        deadlineNanos = System.nanoTime() + deadline.toNanos();
        // Vert.x hands over a copy of each chunk, so it can be kept.
        var opening =
                http.consumeBytes(request, (buffers, _) -> buffers.forEach(buffer -> chunks.add(Optional.of(buffer))));
        try {
            response = Pulse.get(opening, deadline);
        } catch (ExecutionException | TimeoutException e) {
            opening.cancel(true);
            throw new IOException(e);
        } catch (InterruptedException e) {
            opening.cancel(true);
            throw interrupted();
        }
        done = response.body().done();
        var _ = done.whenComplete((_, _) -> chunks.add(Optional.empty()));
    }

    int code() {
        return response.code();
    }

    Duration retryAfter() {
        Long seconds = Longs.tryParse(Strings.nullToEmpty(response.header("Retry-After")));
        return Duration.ofSeconds(seconds == null ? 0 : Math.clamp(seconds, 0, LONGEST_RETRY_AFTER_SECONDS));
    }

    /** The body as the server had it before it compressed it, if it did. */
    InputStream plain() throws IOException {
        return "gzip".equalsIgnoreCase(response.header("Content-Encoding")) ? new GZIPInputStream(this, 8192) : this;
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(chunk.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(into, offset, count);
        return count;
    }

    @Override
    public void close() {
        if (!done.isDone()) {
            response.body().cancel();
        }
    }

    private boolean fill() throws IOException {
        while (!ended && !chunk.hasRemaining()) {
            if (awaited <= CHUNKS_AT_ONCE) {
                for (; awaited < 2 * CHUNKS_AT_ONCE; awaited++) {
                    response.body().consume();
                }
            }
            awaited--;
            Optional<ByteBuffer> next;
            try {
                next = Pulse.poll(chunks, deadlineNanos);
            } catch (InterruptedException e) {
                throw interrupted();
            }
            if (next == null) {
                throw new IOException(new TimeoutException());
            }
            ended = next.isEmpty();
            chunk = next.orElse(chunk);
            if (ended && done.isCompletedExceptionally()) {
                throw new IOException("the reply was cut off");
            }
        }
        return !ended;
    }

    private static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted");
    }
}
