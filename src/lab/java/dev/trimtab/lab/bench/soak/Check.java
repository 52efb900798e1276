package dev.trimtab.lab.bench.soak;

/** One line of the soak's result. */
public record Check(String name, Result result, String figures) {
    public enum Result {
        OK,
        FAILED,
        SKIPPED
    }

    static Check of(String name, boolean passed, String figures) {
        return new Check(name, passed ? Result.OK : Result.FAILED, figures);
    }

    @Override
    public String toString() {
        return String.format("%-7s %-8s %s", result == Result.OK ? "ok" : result, name, figures);
    }
}
