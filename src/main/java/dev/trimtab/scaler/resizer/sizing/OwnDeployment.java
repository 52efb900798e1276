package dev.trimtab.scaler.resizer.sizing;

import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import java.util.regex.Pattern;

/** Recognises the Deployment that this process runs in. Resizing it would restart all five scalers. */
public record OwnDeployment(String namespace, String podName) {
    private static final Pattern POD_SUFFIX = Pattern.compile("-[a-z0-9]{1,10}-[a-z0-9]{5}");

    /** By its usual name, or under any other by our own pod's name. */
    public boolean is(Ref target) {
        String name = target.key().name();
        return target.kind().equals(WorkloadKind.DEPLOYMENT.kind())
                && target.key().namespace().equals(namespace)
                && (name.equals("trimtab")
                        || (podName.startsWith(name)
                                && POD_SUFFIX
                                        .matcher(podName.substring(name.length()))
                                        .matches()));
    }
}
