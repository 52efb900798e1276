package dev.trimtab.resizer;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The size to write, and why.
 *
 * @param cause the most urgent finding, so that a shortage never waits for the scale-down delay
 */
record Correction(Size wanted, Finding cause) {
    static Correction of(Size wanted, List<Finding> findings) {
        return new Correction(wanted, Collections.min(findings, Comparator.comparing(Finding::fault)));
    }
}
