package dev.trimtab.scaler.vertical.live;

import com.google.common.cache.CacheBuilder;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Discovery;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.scaler.vertical.target.CustomOwner;
import dev.trimtab.scaler.vertical.target.Targets;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the {@code /scale} of owners that are not built in, ahead of time, so that the webhook never has to. */
final class CustomOwners {
    private record Read(CustomOwner owner, Instant time) {}

    private final Cluster cluster;
    private final Duration interval;
    private final Map<Ref.Id, Read> known;
    private final Broadcast<Ref> changes = new Broadcast<>();

    CustomOwners(Cluster cluster, Duration interval) {
        this.cluster = cluster;
        this.interval = interval;
        this.known = CacheBuilder.newBuilder()
                .expireAfterWrite(interval.multipliedBy(3).plusMinutes(10))
                .<Ref.Id, Read>build()
                .asMap();
    }

    Optional<CustomOwner> get(Ref.Id owner) {
        return Optional.ofNullable(known.get(owner)).map(Read::owner);
    }

    Multi<Ref> changes() {
        return changes.stream();
    }

    /** Reads those of these owners that are custom and due. */
    Pass.Result refresh(List<Ref> chain, Instant now) {
        List<Ref> custom =
                chain.stream().filter(owner -> !Targets.builtIn(owner)).toList();
        for (Ref owner : custom) {
            Read before = known.get(owner.id());
            if (before == null || !before.time().plus(interval.dividedBy(2)).isAfter(now)) {
                CustomOwner after = read(owner, before == null ? null : before.owner());
                known.put(owner.id(), new Read(after, now));
                if (before == null || !before.owner().equals(after)) {
                    changes.send(owner);
                }
            }
        }
        return custom.isEmpty() ? Pass.Result.GONE : Pass.Result.NOTHING.wakeAt(now.plus(interval));
    }

    /** A passing fault leaves what was known, so that it does not take a VPA's pods away. */
    private CustomOwner read(Ref owner, @Nullable CustomOwner before) {
        try {
            Discovery.Served served =
                    cluster.discovery().find(owner.group(), owner.kind()).orElse(null);
            if (served == null) {
                return new CustomOwner.Unreadable("the API server has no kind " + owner.kind() + " in "
                        + (owner.group().isEmpty() ? "the core group" : owner.group()));
            }
            if (!served.scalable() || !served.namespaced()) {
                return new CustomOwner.NotScalable();
            }
            Reply scale = cluster.api().get(served.kind().path(owner.key()) + "/scale");
            if (!scale.ok()) {
                return before == null || scale.notFound() ? new CustomOwner.Unreadable(scale.problem()) : before;
            }
            String selector = Fields.text(scale.body().at("/status/selector"));
            return new CustomOwner.Scalable(
                    selector.isBlank() ? null : Selector.parse(selector),
                    scale.body().at("/spec/replicas").asInt(),
                    Fields.controller(scale.body()));
        } catch (Failure | IllegalArgumentException e) {
            return before != null && e instanceof Failure
                    ? before
                    : new CustomOwner.Unreadable(String.valueOf(e.getMessage()));
        }
    }
}
