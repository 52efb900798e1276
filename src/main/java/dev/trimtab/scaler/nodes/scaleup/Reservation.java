package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The stand-ins for one source's expected pods. */
record Reservation(ExpectedPods expected, List<Pod> pods) {

    /** Their names have characters that no real pod's can have. */
    static Reservation of(ExpectedPods expected) {
        Pod shape = expected.shape();
        List<Pod> pods = new ArrayList<>();
        for (int ordinal = 1; ordinal <= expected.count(); ordinal++) {
            String name = "expected pod " + ordinal + " of " + expected.source().kind() + " "
                    + expected.source().key().name();
            pods.add(new Pod(
                    new Key(shape.key().namespace(), name),
                    "",
                    shape.created(),
                    null,
                    shape.labels(),
                    Map.of(),
                    shape.owner(),
                    "",
                    shape.spec(),
                    PodStatus.NEW));
        }
        return new Reservation(expected, pods);
    }

    boolean buysNodes(ScaleUpConfig config) {
        return expected.cause() != ExpectedPods.Cause.FORECAST || config.provisionAhead();
    }
}
