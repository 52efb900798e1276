package dev.trimtab.tools.migration;

import com.fasterxml.jackson.annotation.JsonValue;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Locale;

/** What becomes of one flag or object. The detail says how it changes or why it is refused, and holds no secret. */
@RegisterForReflection
public record Finding(String subject, Verdict verdict, String detail) {
    @RegisterForReflection
    public enum Verdict {
        HONOURED,
        CHANGED,
        REFUSED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding honoured(String subject) {
        return new Finding(subject, Verdict.HONOURED, "");
    }

    /** Honoured if there is no difference. */
    static Finding of(String subject, List<String> differences) {
        return differences.isEmpty() ? honoured(subject) : changed(subject, String.join("; ", differences));
    }

    static Finding changed(String subject, String how) {
        return new Finding(subject, Verdict.CHANGED, how);
    }

    static Finding refused(String subject, String why) {
        return new Finding(subject, Verdict.REFUSED, why);
    }
}
