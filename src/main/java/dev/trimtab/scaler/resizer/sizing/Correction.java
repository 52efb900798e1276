package dev.trimtab.scaler.resizer.sizing;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The size to write, and why.
 *
 * @param cause the most urgent finding, so that a shortage never waits for the scale-down delay
 */
public record Correction(Size wanted, Deviation cause) {
    static Correction of(Size wanted, List<Deviation> findings) {
        return new Correction(wanted, Collections.min(findings, Comparator.comparing(Deviation::fault)));
    }
}
