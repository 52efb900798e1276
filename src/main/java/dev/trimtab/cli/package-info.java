/**
 * One class for each command. Results go to standard output and logs to standard error.
 * Exit status 0 means done, 1 failed, and 2 bad usage or bad input.
 */
@NullMarked
package dev.trimtab.cli;

import org.jspecify.annotations.NullMarked;
