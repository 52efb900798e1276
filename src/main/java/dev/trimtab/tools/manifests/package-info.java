/**
 * The files of deploy/ that the program carries with it.
 * The commands print them, and the sandbox applies them.
 */
@NullMarked
package dev.trimtab.tools.manifests;

import org.jspecify.annotations.NullMarked;
