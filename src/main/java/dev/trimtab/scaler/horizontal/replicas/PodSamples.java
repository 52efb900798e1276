package dev.trimtab.scaler.horizontal.replicas;

import com.google.common.math.LongMath;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import dev.trimtab.scaler.horizontal.spec.Measurement;
import dev.trimtab.scaler.horizontal.spec.Tolerance;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Each pod's part in a Resource, ContainerResource or Pods metric: ready with a sample, unready, or missing. */
final class PodSamples {
    /** One pod's value, in thousandths. */
    record Sample(long value, Instant time, Duration window) {}

    /** Sums over some pods. Requests are zero unless the target is a Utilization. */
    record Sum(int pods, long value, long request) {
        static final Sum NONE = new Sum(0, 0, 0);

        Sum plus(Sum other) {
            return new Sum(
                    pods + other.pods,
                    LongMath.saturatedAdd(value, other.value),
                    LongMath.saturatedAdd(request, other.request));
        }
    }

    private final HorizontalConfig config;
    private final Target target;
    private final boolean cpu;
    private final Instant now;
    private Sum ready = Sum.NONE;
    private Sum unready = Sum.NONE;
    private Sum missing = Sum.NONE;

    /** What the missing pods are taken to use when the others would shrink the workload. */
    private long missingAtWorst;

    private Instant oldest;

    PodSamples(HorizontalConfig config, Target target, boolean cpu, Instant now) {
        this.config = config;
        this.target = target;
        this.cpu = cpu;
        this.now = now;
        this.oldest = now;
    }

    void add(Pod pod, @Nullable Sample sample, long request) {
        if (pod.terminating() || pod.status().phase() == PodStatus.Phase.FAILED) {
            return;
        }
        if (pod.status().phase() == PodStatus.Phase.PENDING || (sample != null && cpu && startingUp(pod, sample))) {
            unready = unready.plus(new Sum(1, 0, request));
        } else if (sample == null) {
            missing = missing.plus(new Sum(1, 0, request));
            long atWorst =
                    target.isUtilization() ? scaled(request, Math.max(100, target.amount()), 100) : target.amount();
            missingAtWorst = LongMath.saturatedAdd(missingAtWorst, atWorst);
        } else {
            ready = ready.plus(new Sum(1, sample.value(), request));
            oldest = sample.time().isBefore(oldest) ? sample.time() : oldest;
        }
    }

    Proposal propose(int current, Tolerance tolerance) {
        if (ready.pods() == 0) {
            return new Proposal.Failed(
                    unready.pods() == 0
                            ? "no metrics returned for the target's pods"
                            : "did not receive metrics for targeted pods (pods might be unready)");
        }
        if (target.isUtilization() && ready.request() == 0) {
            return new Proposal.Failed("the requests of the sampled pods are zero");
        }
        Measurement measured =
                new Measurement(target.isUtilization() ? (int) level(ready) : null, ready.value() / ready.pods(), null);
        return new Proposal.Replicas(replicas(current, tolerance), measured, oldest);
    }

    private int replicas(int current, Tolerance tolerance) {
        double ratio = ratio(ready);
        if (missing.pods() == 0 && (unready.pods() == 0 || ratio <= 1)) {
            return tolerance.covers(ratio) ? current : Proposal.ceil(ratio * ready.pods());
        }
        // Pods with no usable sample stand in with whatever value argues against the change.
        Sum all = ready;
        if (ratio > 1) {
            all = ready.plus(missing).plus(unready);
        } else if (ratio < 1) {
            all = ready.plus(new Sum(missing.pods(), missingAtWorst, missing.request()));
        }
        double cautious = ratio(all);
        int replicas = Proposal.ceil(cautious * all.pods());
        boolean reversed = (ratio < 1 && cautious > 1) || (ratio > 1 && cautious < 1);
        boolean wrongWay = (cautious < 1 && replicas > current) || (cautious > 1 && replicas < current);
        return tolerance.covers(cautious) || reversed || wrongWay ? current : replicas;
    }

    private double ratio(Sum sum) {
        return (double) level(sum) / (double) target.amount();
    }

    private long level(Sum sum) {
        return target.isUtilization()
                ? Math.min(Integer.MAX_VALUE, scaled(sum.value(), 100, sum.request()))
                : sum.value() / sum.pods();
    }

    /** Start-up burns CPU that says nothing about load. */
    private boolean startingUp(Pod pod, Sample sample) {
        Condition readiness = pod.status().ready();
        Instant started = pod.status().startTime();
        if (readiness == null || started == null) {
            return true;
        }
        if (started.plus(config.cpuInitializationPeriod()).isAfter(now)) {
            return readiness.isFalse()
                    || sample.time().isBefore(readiness.since().plus(sample.window()));
        }
        return readiness.isFalse() && readiness.since().isBefore(started.plus(config.initialReadinessDelay()));
    }

    /** Multiplies before it divides: terabytes in thousandths, times 100, do not fit a long. */
    private static long scaled(long value, long times, long over) {
        long product = LongMath.saturatedMultiply(value, times);
        return product < Long.MAX_VALUE ? product / over : (long) ((double) value * (double) times / (double) over);
    }
}
