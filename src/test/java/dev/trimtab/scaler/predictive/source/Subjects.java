package dev.trimtab.scaler.predictive.source;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Selector;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;

/** What tests of sources ask for, all in namespace {@code shop}. */
public final class Subjects {
    public static final ForecastMetric CPU_50 = new ForecastMetric(
            ForecastMetric.Type.CPU, Resources.CPU, Selector.EVERYTHING, new ForecastMetric.Goal.Utilization(50));

    private static final Key WEB = new Key("shop", "web");

    private Subjects() {}

    public static Subject of(ForecastMetric metric) {
        return new Subject(
                new Ref("v1beta2", "IHPA", WEB, "owner"),
                new Key("shop", "ihpa-web-cpu"),
                metric,
                new Ref("apps/v1", "Deployment", WEB, ""));
    }

    public static Subject external(String name, Selector selector) {
        return of(new ForecastMetric(ForecastMetric.Type.EXTERNAL, name, selector, new ForecastMetric.Goal.None()));
    }
}
