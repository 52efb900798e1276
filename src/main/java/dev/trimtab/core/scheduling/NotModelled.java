package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Volume;
import org.jspecify.annotations.Nullable;

/** A pod with a constraint that these rules do not know fits nowhere, so it neither buys a node nor is moved. */
final class NotModelled {
    private NotModelled() {}

    static @Nullable FitError in(PodSpec spec) {
        if (!spec.unknownRule().isEmpty()) {
            return new FitError(FilterName.NOT_MODELLED, spec.unknownRule());
        }
        for (Volume volume : spec.volumes()) {
            if (volume instanceof Volume.InlineDisk(String type)) {
                return new FitError(FilterName.NOT_MODELLED, "an inline " + type + " volume");
            }
        }
        return null;
    }
}
