/**
 * The speed of {@code trimtab recommend} on a large file.
 * The command runs as a process of its own, so that a small heap shows that it streams.
 */
@NullMarked
package dev.trimtab.lab.bench.recommend;

import org.jspecify.annotations.NullMarked;
