package dev.trimtab.core.model.metric;

/** The level at which a metric is held. The amount is in per cent for Utilization, and otherwise in thousandths. */
public record Target(Type type, long amount) {
    public enum Type {
        UTILIZATION,
        AVERAGE_VALUE,
        VALUE
    }

    public static Target utilization(int percent) {
        return new Target(Type.UTILIZATION, percent);
    }

    public boolean isUtilization() {
        return type == Type.UTILIZATION;
    }
}
