package dev.trimtab.tools.report.advice;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.decode.Json;
import java.util.Map;

/** The kubectl command that gives a workload's template its new size. */
final class SizePatch {
    private SizePatch() {}

    /** Empty if nothing changes. An injected container is not in the template, and a Job's template cannot change. */
    static String command(Workload workload, PodSpec before, PodSpec after) {
        String kind = workload.ref().kind();
        ObjectNode patch = Json.object();
        for (Container container : after.running()) {
            Container old = before.container(container.name()).orElseThrow();
            if (!container.equals(old)
                    && workload.template().spec().container(container.name()).isPresent()
                    && !kind.equals(WorkloadKind.JOB.kind())) {
                ObjectNode resources = patch.withObject(
                                (kind.equals(WorkloadKind.CRON_JOB.kind()) ? "/spec/jobTemplate" : "")
                                        + "/spec/template/spec")
                        .withArrayProperty(container.sidecar() ? "initContainers" : "containers")
                        .addObject()
                        .put("name", container.name())
                        .putObject("resources");
                resources.set("requests", Json.tree(SavingsReport.amounts(container.requests())));
                // The pod's limits may be a VPA's, and the template's lower than the new requests.
                Map<String, String> limits = SavingsReport.amounts(container.limits());
                if (!limits.isEmpty()) {
                    resources.set("limits", Json.tree(limits));
                }
            }
        }
        Key key = workload.ref().key();
        return patch.isEmpty()
                ? ""
                : "kubectl -n " + word(key.namespace()) + " patch " + word(Ascii.toLowerCase(kind) + "/" + key.name())
                        + " -p " + word(patch.toString());
    }

    /** As a POSIX shell reads it. */
    private static String word(String text) {
        return text.matches("\\w[\\w./-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
