/**
 * The flags of {@code run}, one class for each scaler, under upstream's names and in Go's syntax.
 * Each turns its flags into that scaler's typed configuration before anything starts.
 */
@NullMarked
package dev.trimtab.cli.flags;

import org.jspecify.annotations.NullMarked;
