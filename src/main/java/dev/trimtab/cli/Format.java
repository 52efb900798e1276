package dev.trimtab.cli;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** The values of {@code --output} where the result is no table. */
@RegisterForReflection
enum Format {
    TEXT,
    JSON
}
