package dev.trimtab.decision;

import com.google.common.base.CaseFormat;

/** A reason code. Enums implement it, which keeps the set of metric labels small and known. */
public interface Reason {
    String name();

    /** {@code NOT_UNDERUTILIZED} becomes {@code NotUnderutilized}. Override it where upstream spells otherwise. */
    default String code() {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());
    }
}
