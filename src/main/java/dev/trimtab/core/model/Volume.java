package dev.trimtab.core.model;

/** The volumes that bear on scheduling or draining. Tokens, ConfigMaps and the like are left out. */
public sealed interface Volume {
    record Claim(String claimName) implements Volume {}

    /** A generic ephemeral volume, whose claim is named {@code <pod>-<name>}. */
    record Ephemeral(String name) implements Volume {}

    /** A {@code hostPath}, or an {@code emptyDir} on disk. */
    record Local(String name) implements Volume {}

    /** A disk attached without a claim, such as {@code gcePersistentDisk}; the type is that field's name. */
    record InlineDisk(String type) implements Volume {}
}
