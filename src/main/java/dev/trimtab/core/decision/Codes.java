package dev.trimtab.core.decision;

import com.google.common.base.CaseFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The reason codes of enum constants. Every pass asks for several, so each is spelled once. */
final class Codes {
    private static final Map<String, String> BY_NAME = new ConcurrentHashMap<>();

    private Codes() {}

    static String of(String name) {
        return BY_NAME.computeIfAbsent(name, _ -> CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name));
    }
}
