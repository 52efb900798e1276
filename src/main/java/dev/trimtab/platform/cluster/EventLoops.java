package dev.trimtab.platform.cluster;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Duration;

/** A Vert.x besides the one that Quarkus makes. It writes no files, and does not keep the process alive. */
public final class EventLoops {
    private EventLoops() {}

    public static Vertx of(int count) {
        return Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(count)
                .setUseDaemonThread(true)
                .setBlockedThreadCheckInterval(Duration.ofHours(1).toMillis())
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    }
}
