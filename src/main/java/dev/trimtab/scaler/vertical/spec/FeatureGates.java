package dev.trimtab.scaler.vertical.spec;

import java.util.Map;

/** Upstream's feature gates. One that is off refuses new uses, and leaves existing ones without effect. */
public record FeatureGates(boolean inPlaceOrRecreate, boolean inPlace, boolean startupBoost, boolean perVpaConfig) {
    public static final FeatureGates ALL = new FeatureGates(true, true, true, true);

    public static FeatureGates of(Map<String, Boolean> given) {
        return new FeatureGates(
                given.getOrDefault("InPlaceOrRecreate", true),
                given.getOrDefault("InPlace", false),
                given.getOrDefault("CPUStartupBoost", false),
                given.getOrDefault("PerVPAConfig", false));
    }
}
