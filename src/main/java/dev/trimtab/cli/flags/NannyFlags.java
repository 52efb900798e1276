package dev.trimtab.cli.flags;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.scaler.resizer.sizing.Formula;
import dev.trimtab.scaler.resizer.sizing.ResizeRules;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that both lines of addon-resizer have, and the two offsets of 2.x. */
@RegisterForReflection
public final class NannyFlags {
    private static final String UNMANAGED = "MISSING";

    @Option(names = "--deployment", paramLabel = "NAME", required = true, description = "The Deployment to edit.")
    String deployment;

    @Option(
            names = "--namespace",
            defaultValue = "${env:MY_POD_NAMESPACE:-}",
            description = "The Deployment's namespace. Otherwise MY_POD_NAMESPACE.")
    String namespace;

    @Option(
            names = "--pod",
            paramLabel = "NAME",
            description = "Not needed: the present size is read from the Deployment.")
    @Nullable
    String pod;

    @Option(
            names = "--container",
            paramLabel = "NAME",
            defaultValue = "pod-nanny",
            description = "The container to size.")
    String container;

    @Option(names = "--cpu", defaultValue = UNMANAGED, description = "The base CPU. MISSING leaves it unmanaged.")
    String cpu;

    @Option(names = "--extra-cpu", paramLabel = "CPU", defaultValue = "0", description = "CPU for each node.")
    String extraCpu;

    @Option(names = "--memory", defaultValue = UNMANAGED, description = "The base memory.")
    String memory;

    @Option(
            names = "--extra-memory",
            paramLabel = "MEMORY",
            defaultValue = "0Mi",
            description = "Memory for each node.")
    String extraMemory;

    @Option(names = "--storage", defaultValue = UNMANAGED, description = "The base ephemeral storage.")
    String storage;

    @Option(
            names = "--extra-storage",
            paramLabel = "STORAGE",
            defaultValue = "0Gi",
            description = "Ephemeral storage for each node.")
    String extraStorage;

    @Option(
            names = "--poll-period",
            paramLabel = "MILLISECONDS",
            defaultValue = "10000",
            description = "The longest time between checks. A change of the count is checked at once.")
    int pollPeriod;

    @Option(
            names = "--scale-up-delay",
            defaultValue = "0s",
            description = "No growth for this long after the start or a write.")
    Duration upDelay;

    @Option(
            names = "--scale-down-delay",
            defaultValue = "0s",
            description = "No shrinking for this long after the start or a write.")
    Duration downDelay;

    @Option(
            names = "--acceptance-offset",
            paramLabel = "PERCENT",
            description = "2.x: a size for this far from the node count is left alone. Default: 20")
    @Nullable
    Integer acceptance;

    @Option(
            names = "--recommendation-offset",
            paramLabel = "PERCENT",
            description = "2.x: a new size is for this far from the node count. Default: 10")
    @Nullable
    Integer recommendation;

    @Option(
            names = {"--v", "-v"},
            paramLabel = "LEVEL",
            defaultValue = "0",
            description = "Log level as in klog: 4 or more is --verbose.")
    int logLevel;

    public boolean verbose() {
        return logLevel >= 4;
    }

    public Duration pollPeriod() {
        return Duration.ofMillis(FlagChecks.atLeast("--poll-period", pollPeriod, 1));
    }

    /** The rules of 2.x, unless a flag of 1.8 was given, which is then named. */
    public Sizing sizing(Nanny18Flags older, Optional<String> olderFlag) {
        Ref target = Kind.of(WorkloadKind.DEPLOYMENT)
                .ref(
                        new Key(
                                FlagChecks.objectName("--namespace (or MY_POD_NAMESPACE)", namespace),
                                FlagChecks.objectName("--deployment", deployment)),
                        "");
        if (olderFlag.isPresent() && (acceptance != null || recommendation != null)) {
            throw new BadInput((acceptance != null ? "--acceptance-offset" : "--recommendation-offset")
                    + " belongs to addon-resizer 2.x, and " + olderFlag.get() + " to 1.8; give the flags of one");
        }
        Formula formula = formula();
        if (formula.base().isEmpty() && !older.hasConfiguration()) {
            throw new BadInput("nothing to size: give --cpu, --memory or --storage");
        }
        return new Sizing(
                target,
                target,
                FlagChecks.objectName("--container", container),
                formula,
                olderFlag.isPresent() ? older.rules() : offsets(),
                older.mode().unit(),
                upDelay,
                downDelay);
    }

    private Formula formula() {
        Map<String, Quantity> base = new HashMap<>();
        Map<String, Quantity> perNode = new HashMap<>();
        List<String> flags = List.of("cpu", "memory", "storage");
        List<String> bases = List.of(cpu, memory, storage);
        List<String> extras = List.of(extraCpu, extraMemory, extraStorage);
        for (int i = 0; i < flags.size(); i++) {
            if (!bases.get(i).equals(UNMANAGED)) {
                base.put(Formula.RESOURCES.get(i), Formula.amount("--" + flags.get(i), bases.get(i)));
            }
            perNode.put(Formula.RESOURCES.get(i), Formula.amount("--extra-" + flags.get(i), extras.get(i)));
        }
        return new Formula(new Resources(base), new Resources(perNode));
    }

    private ResizeRules offsets() {
        int accepted = (int) FlagChecks.between(
                "--acceptance-offset",
                Objects.requireNonNullElse(acceptance, ResizeRules.Offsets.DEFAULTS.acceptance()),
                0,
                100);
        int recommended = (int) FlagChecks.between(
                "--recommendation-offset",
                Objects.requireNonNullElse(recommendation, ResizeRules.Offsets.DEFAULTS.recommendation()),
                0,
                100);
        if (accepted < recommended) {
            throw new BadInput("--acceptance-offset (" + accepted + ") must be at least --recommendation-offset ("
                    + recommended + "), or no size that is written would be accepted");
        }
        return new ResizeRules.Offsets(accepted, recommended);
    }
}
