/**
 * An API server to measure against, with a log of what it was asked.
 * One is the real server. The other is synthetic, for sizes that the real one cannot hold on a small machine.
 */
@NullMarked
package dev.trimtab.lab.bench.cluster.testbed;

import org.jspecify.annotations.NullMarked;
