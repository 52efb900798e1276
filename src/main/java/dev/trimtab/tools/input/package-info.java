/**
 * The one reader of users' CSV files: load series for `forecast` and usage samples for `recommend`.
 * It streams, takes files as people save them, and names the line and column of whatever it cannot be sure of.
 */
@NullMarked
package dev.trimtab.tools.input;

import org.jspecify.annotations.NullMarked;
