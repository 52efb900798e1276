package dev.trimtab.tools.migration;

import org.jspecify.annotations.Nullable;

/** A flag of an installed program. The name has no dashes, and the value is null where none was given. */
public record Flag(String name, @Nullable String value) {
    String word() {
        return "--" + name + (value == null ? "" : "=" + value);
    }
}
