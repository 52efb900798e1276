/**
 * The forecaster's speed on a generated week, and its accuracy on recorded series.
 * The series are the user's, and are not part of the repository.
 */
@NullMarked
package dev.trimtab.lab.bench.forecast;

import org.jspecify.annotations.NullMarked;
