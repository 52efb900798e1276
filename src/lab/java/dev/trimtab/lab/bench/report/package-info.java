/** Times {@code trimtab report}. */
@NullMarked
package dev.trimtab.lab.bench.report;

import org.jspecify.annotations.NullMarked;
