package dev.trimtab.scaler.horizontal.replicas;

import com.google.common.math.LongMath;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Usage;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import dev.trimtab.scaler.horizontal.spec.Measurement;
import dev.trimtab.scaler.horizontal.spec.Tolerance;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out, for one pass over one target, how many replicas each metric asks for. */
public record Proposer(
        HorizontalConfig config,
        Tolerance tolerance,
        Scale scale,
        List<Pod> pods,
        Usage usage,
        Map<Metric.Fetched, AdapterReading> readings,
        Instant now) {

    Proposal propose(Metric metric) {
        Proposal proposal = switch (metric) {
            case Metric.OfResource resource -> fromUsage(resource);
            case Metric.Fetched fetched -> fromReading(fetched);
            case Metric.Invalid invalid -> new Proposal.Failed(invalid.problem());
        };
        return switch (proposal) {
            case Proposal.Failed(String problem) -> failed(metric, problem);
            case Proposal.Replicas found -> {
                Proposal.Replicas sound = config.strict()
                        ? found
                        : inItsDirection(found, metric.goal().orElseThrow());
                yield sound.count() < scale.replicas()
                                && sound.sampled().plus(config.maxSampleAge()).isBefore(now)
                        ? failed(
                                metric,
                                "a sample is older than " + Durations.format(config.maxSampleAge())
                                        + ", too old to scale down on")
                        : sound;
            }
        };
    }

    /**
     * A count is a ratio times some pods, and there are fewer of those while pods are unready and more during a rollout.
     * Neither may turn a metric above its target into fewer replicas, or one below it into more.
     */
    private Proposal.Replicas inItsDirection(Proposal.Replicas found, Target target) {
        int current = scale.replicas();
        int count = switch (Integer.signum(Long.compare(found.measured().level(), target.amount()))) {
            case 1 -> Math.max(found.count(), current);
            case -1 -> Math.min(found.count(), current);
            default -> current;
        };
        return current == 0 ? found : new Proposal.Replicas(count, found.measured(), found.sampled());
    }

    private static Proposal failed(Metric metric, String problem) {
        String what = metric instanceof Metric.OfResource(String resource, String _, Target target)
                ? resource + (target.isUtilization() ? " utilization" : " usage")
                : metric.label();
        return new Proposal.Failed("failed to get " + what + ": " + problem);
    }

    private Proposal fromUsage(Metric.OfResource metric) {
        String failure = usage.failure();
        if (failure != null) {
            return new Proposal.Failed(failure);
        }
        PodSamples samples =
                new PodSamples(config, metric.target(), metric.resource().equals(Resources.CPU), now);
        for (Pod pod : pods) {
            List<Container> containers = pod.spec().running();
            if (!metric.container().isEmpty()) {
                containers = containers.stream()
                        .filter(container -> container.name().equals(metric.container()))
                        .toList();
                if (containers.isEmpty()) {
                    return new Proposal.Failed("container " + metric.container() + " not found in Pod "
                            + pod.key().name());
                }
            }
            long request = 0;
            if (metric.target().isUtilization()
                    && metric.container().isEmpty()
                    && pod.spec().podRequests().has(metric.resource())) {
                request = pod.spec().requests().orZero(metric.resource()).milli();
            } else if (metric.target().isUtilization()) {
                for (Container container : containers) {
                    Quantity amount = container.requests().get(metric.resource());
                    if (amount == null) {
                        return new Proposal.Failed("missing request for " + metric.resource() + " in container "
                                + container.name() + " of Pod " + pod.key().name());
                    }
                    request = LongMath.saturatedAdd(request, amount.milli());
                }
            }
            samples.add(pod, sample(usage.pods().get(pod.key()), metric), request);
        }
        return propose(samples);
    }

    private static PodSamples.@Nullable Sample sample(@Nullable PodUsage used, Metric.OfResource metric) {
        if (used == null) {
            return null;
        }
        long sum = 0;
        boolean found = false;
        for (PodUsage.ContainerUsage container : used.containers()) {
            if (metric.container().isEmpty() || metric.container().equals(container.name())) {
                long value = switch (metric.resource()) {
                    case Resources.CPU -> container.cpuMillis();
                    case Resources.MEMORY -> LongMath.saturatedMultiply(container.memoryBytes(), 1000);
                    default -> PodUsage.ContainerUsage.ABSENT;
                };
                if (value < 0) {
                    return null;
                }
                sum = LongMath.saturatedAdd(sum, value);
                found = true;
            }
        }
        return found ? new PodSamples.Sample(sum, used.timestamp(), used.window()) : null;
    }

    private Proposal fromReading(Metric.Fetched metric) {
        return switch (readings.getOrDefault(metric, new AdapterReading.Failed("it has not been read yet"))) {
            case AdapterReading.Failed(String problem) -> new Proposal.Failed(problem);
            case AdapterReading.PerPod(Map<String, Long> values, Instant time) -> {
                PodSamples samples = new PodSamples(config, metric.target(), false, now);
                for (Pod pod : pods) {
                    Long value = values.get(pod.key().name());
                    samples.add(pod, value == null ? null : new PodSamples.Sample(value, time, Duration.ZERO), 0);
                }
                yield propose(samples);
            }
            case AdapterReading.Total total ->
                metric.target().type() == Target.Type.VALUE
                        ? towardsValue(total, metric.target())
                        : towardsAverage(total, metric.target());
        };
    }

    private Proposal propose(PodSamples samples) {
        return pods.isEmpty() ? noPods() : samples.propose(scale.replicas(), tolerance);
    }

    private Proposal towardsValue(AdapterReading.Total total, Target target) {
        double ratio = (double) total.value() / (double) target.amount();
        int replicas;
        if (scale.replicas() == 0) {
            replicas = Proposal.ceil(ratio);
        } else if (tolerance.covers(ratio)) {
            replicas = scale.replicas();
        } else if (pods.isEmpty()) {
            return noPods();
        } else {
            long ready = pods.stream()
                    .filter(pod -> pod.status().phase() == PodStatus.Phase.RUNNING && pod.ready())
                    .count();
            replicas = Proposal.ceil(ratio * (double) (config.strict() ? ready : Math.min(ready, scale.replicas())));
        }
        return new Proposal.Replicas(replicas, new Measurement(null, null, total.value()), total.time());
    }

    private Proposal towardsAverage(AdapterReading.Total total, Target target) {
        double value = (double) total.value();
        double each = (double) target.amount();
        // A rollout's extra pods are no replicas.
        int existing = config.strict() ? scale.existing() : scale.replicas();
        int replicas = tolerance.covers(value / (each * existing)) ? existing : Proposal.ceil(value / each);
        return new Proposal.Replicas(
                replicas,
                new Measurement(null, Math.ceilDiv(total.value(), Math.max(1, existing)), null),
                total.time());
    }

    private static Proposal noPods() {
        return new Proposal.Failed("the target has no pods");
    }
}
