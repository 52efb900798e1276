package dev.trimtab.scaler.nodes.buffer;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trimtab.core.coordination.Expectations;
import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.coordination.NextPod;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDefaults;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.scaler.nodes.scaleup.ExpectedPodLimits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns each CapacityBuffer into expected pods. Those get room like any others, and scale-down leaves it. */
public final class Buffers {
    /** The pods are renewed before every pass, and withdrawn when their buffer goes. */
    private static final Duration LIFE = Duration.ofDays(1);

    /**
     * Upstream's two flags.
     *
     * @param controller whether to work out the status. Otherwise another controller's is followed
     * @param keepRoom whether buffers bear on nodes
     */
    public record Config(boolean controller, boolean keepRoom) {
        public boolean enabled() {
            return controller || keepRoom;
        }
    }

    /** The status is null where it is not ours to write. */
    public record Verdict(Buffer buffer, Buffer.@Nullable State status, Decision decision) {}

    private final Config config;
    private final ClusterView view;
    private final Table<Buffer.PodTemplate> templates;
    private final Expectations expectations;
    private Set<Ref.Id> published = Set.of();

    public Buffers(Config config, ClusterView view, Table<Buffer.PodTemplate> templates, Expectations expectations) {
        this.config = config;
        this.view = view;
        this.templates = templates;
        this.expectations = expectations;
    }

    /** Call it before each pass of the node scaler. */
    public List<Verdict> renew(List<Buffer> buffers, Instant now) {
        List<Verdict> verdicts = new ArrayList<>();
        Map<Buffer, ExpectedPods> wanted = new LinkedHashMap<>();
        for (Buffer buffer : buffers.stream()
                .sorted(Comparator.comparing(each -> each.ref().key()))
                .toList()) {
            if (!buffer.strategy().equals(Buffer.ACTIVE)) {
                verdicts.add(new Verdict(
                        buffer,
                        null,
                        hold(
                                buffer,
                                BufferReason.OTHER_STRATEGY,
                                "No room is kept, since Trimtab does not serve strategy " + buffer.strategy(),
                                now)));
                continue;
            }
            try {
                wanted.put(buffer, pods(buffer, config.controller() ? buffer.request() : fromStatus(buffer), now));
            } catch (BadInput e) {
                verdicts.add(notReady(buffer, String.valueOf(e.getMessage()), now));
            }
        }
        publish(config.keepRoom() ? wanted.values() : List.of());
        Map<Ref, Integer> granted = ExpectedPodLimits.apply(List.copyOf(wanted.values()), view, now).pods().stream()
                .collect(Collectors.toMap(ExpectedPods::source, ExpectedPods::count));
        wanted.forEach((buffer, pods) ->
                verdicts.add(ready(buffer, pods.count(), granted.getOrDefault(buffer.ref(), 0), now)));
        return verdicts;
    }

    private void publish(Collection<ExpectedPods> all) {
        Set<Ref.Id> sources = all.stream().map(pods -> pods.source().id()).collect(Collectors.toSet());
        Sets.difference(published, sources).forEach(expectations::withdraw);
        all.forEach(expectations::publish);
        published = sources;
    }

    private static Buffer.Request fromStatus(Buffer buffer) {
        Buffer.State status = buffer.status();
        Condition ready = status.conditions().get(Buffer.State.READY);
        if (ready == null || !ready.isTrue() || status.template().isEmpty()) {
            throw new BadInput(
                    "no controller has given it a template, and --capacity-buffer-controller-enabled is off");
        }
        return new Buffer.Request(
                new Ref.Id(Buffer.TEMPLATE_KIND, new Key(buffer.ref().key().namespace(), status.template())),
                status.replicas(),
                null,
                Resources.NONE);
    }

    private ExpectedPods pods(Buffer buffer, Buffer.Request request, Instant now) {
        Ref.Id source = request.source();
        NextPod next = source.kind().equals(Buffer.TEMPLATE_KIND)
                ? new NextPod(
                        templates
                                .get(source.key())
                                .map(found -> podOf(buffer, found.template(), now))
                                .orElse(null),
                        0)
                : NextPod.of(view, source, now);
        Pod shape = next.shape();
        if (shape == null) {
            throw new BadInput(source + " was not found"
                    + (next.existing() == 0
                                    && WorkloadKind.named(source.kind()).isEmpty()
                                    && !source.kind().equals(Buffer.TEMPLATE_KIND)
                            ? ", or has no pod to go by"
                            : ""));
        }
        int replicas = view.workload(source).map(Workload::replicas).orElse(next.existing());
        return new ExpectedPods(
                buffer.ref(),
                ExpectedPods.Cause.BUFFER,
                shape,
                count(request, replicas, shape.spec().requests()),
                now.plus(LIFE));
    }

    /** Its owner is the buffer, so that what is learnt of these pods is not held against others. */
    private Pod podOf(Buffer buffer, Workload.Template template, Instant now) {
        Key key = buffer.ref().key();
        return new Pod(
                key,
                "",
                now,
                null,
                template.labels(),
                Map.of(),
                buffer.ref(),
                "",
                PodDefaults.in(view, key.namespace()).applyTo(template.spec()),
                PodStatus.NEW);
    }

    private static int count(Buffer.Request request, int workloadReplicas, Resources each) {
        Optional<Long> asked = Stream.concat(
                        Optional.ofNullable(request.replicas()).map(Integer::longValue).stream(),
                        Optional.ofNullable(request.percentage())
                                .map(percent -> Math.ceilDiv((long) percent * workloadReplicas, 100))
                                .stream())
                .max(Comparator.naturalOrder());
        Stream<Long> fitting = request.limits().names().stream()
                .filter(name -> each.orZero(name).signum() > 0)
                .map(name -> request.limits()
                        .orZero(name)
                        .value()
                        .divide(each.orZero(name).value(), 0, RoundingMode.DOWN)
                        .min(BigDecimal.valueOf(Integer.MAX_VALUE))
                        .longValue());
        return Math.clamp(
                Stream.concat(asked.stream(), fitting)
                        .min(Comparator.naturalOrder())
                        .orElseThrow(() ->
                                new BadInput("its limits name nothing that its pod requests, so they give no count")),
                0,
                Integer.MAX_VALUE);
    }

    private Verdict ready(Buffer buffer, int asked, int granted, Instant now) {
        Ref.Id source = buffer.request().source();
        boolean byTemplate = source.kind().equals(Buffer.TEMPLATE_KIND);
        String message = "It asks for room for " + asked + " pods like those of " + source;
        Map<String, Condition> conditions = new TreeMap<>(buffer.status().conditions());
        set(conditions, Buffer.State.READY, true, BufferReason.BUFFER_READY.code(), message, now);
        set(
                conditions,
                "LimitedByQuotas",
                granted < asked,
                granted < asked ? "QuotaExceeded" : "WithinQuotas",
                "The namespace's quotas and limits leave room for " + granted,
                now);
        if (config.keepRoom()) {
            set(
                    conditions,
                    "Provisioning",
                    granted > 0,
                    granted > 0 ? "PodsExpected" : "NoPods",
                    "The node scaler plans for " + granted + " pods",
                    now);
        }
        Buffer.State status = new Buffer.State(
                byTemplate ? source.key().name() : "",
                byTemplate
                        ? templates
                                .get(source.key())
                                .map(Buffer.PodTemplate::generation)
                                .orElse(0L)
                        : 0,
                granted,
                conditions);
        return new Verdict(
                buffer,
                config.controller() ? status : null,
                hold(
                        buffer,
                        BufferReason.BUFFER_READY,
                        message + (config.keepRoom() ? "" : ", but --capacity-buffer-pod-injection-enabled is off"),
                        now));
    }

    private Verdict notReady(Buffer buffer, String why, Instant now) {
        Map<String, Condition> conditions =
                new TreeMap<>(Maps.filterKeys(buffer.status().conditions(), Buffer.State.READY::equals));
        set(conditions, Buffer.State.READY, false, BufferReason.BUFFER_NOT_READY.code(), why, now);
        return new Verdict(
                buffer,
                config.controller() ? new Buffer.State("", 0, 0, conditions) : null,
                hold(buffer, BufferReason.BUFFER_NOT_READY, "No room is kept, since " + why, now)
                        .asWarning());
    }

    private static void set(
            Map<String, Condition> conditions, String type, boolean holds, String reason, String message, Instant now) {
        conditions.put(type, Condition.after(conditions.get(type), holds, reason, message, now));
    }

    private static Decision hold(Buffer buffer, BufferReason reason, String message, Instant now) {
        return Decision.hold(now, Scaler.NODES, buffer.ref(), reason, message).onTopic("buffer");
    }
}
