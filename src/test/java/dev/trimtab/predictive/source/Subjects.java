package dev.trimtab.predictive.source;

import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Resources;
import dev.trimtab.model.Selector;
import dev.trimtab.predictive.Metric;

/** What tests of sources ask for, all in namespace {@code shop}. */
public final class Subjects {
    public static final Metric CPU_50 =
            new Metric(Metric.Type.CPU, Resources.CPU, Selector.EVERYTHING, new Metric.Goal.Utilization(50));

    private static final Key WEB = new Key("shop", "web");

    private Subjects() {}

    public static Subject of(Metric metric) {
        return new Subject(
                new Ref("v1beta2", "IHPA", WEB, "owner"),
                new Key("shop", "ihpa-web-cpu"),
                metric,
                new Ref("apps/v1", "Deployment", WEB, ""));
    }

    public static Subject external(String name, Selector selector) {
        return of(new Metric(Metric.Type.EXTERNAL, name, selector, new Metric.Goal.None()));
    }
}
