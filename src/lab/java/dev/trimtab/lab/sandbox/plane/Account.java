package dev.trimtab.lab.sandbox.plane;

import java.util.Locale;

/** Those who hold a token with every right. Each has its own name, so that the audit log tells them apart. */
public enum Account {
    /** The user of the demo, or a test. */
    ADMIN,
    /** The controller. */
    TRIMTAB,
    /** The simulated kubelets and clouds. */
    SANDBOX,
    /** The controller manager and the scheduler. */
    KUBERNETES;

    public String user() {
        return name().toLowerCase(Locale.ROOT);
    }
}
