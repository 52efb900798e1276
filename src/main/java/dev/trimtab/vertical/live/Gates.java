package dev.trimtab.vertical.live;

import java.util.Map;

/** Upstream's feature gates. One that is off refuses new uses, and leaves existing ones without effect. */
public record Gates(boolean inPlaceOrRecreate, boolean inPlace, boolean startupBoost, boolean perVpaConfig) {
    static final Gates ALL = new Gates(true, true, true, true);

    public static Gates of(Map<String, Boolean> given) {
        return new Gates(
                given.getOrDefault("InPlaceOrRecreate", true),
                given.getOrDefault("InPlace", false),
                given.getOrDefault("CPUStartupBoost", false),
                given.getOrDefault("PerVPAConfig", false));
    }
}
