package dev.trimtab.core.decision;

/** A reason code. Enums implement it, which keeps the set of metric labels small and known. */
public interface Reason {
    String name();

    /** {@code NOT_UNDERUTILIZED} becomes {@code NotUnderutilized}. Override it where upstream spells otherwise. */
    default String code() {
        return Codes.of(name());
    }
}
