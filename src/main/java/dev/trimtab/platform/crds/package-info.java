/** The files that ship in the program, and the installation of its CRDs. */
@NullMarked
package dev.trimtab.platform.crds;

import org.jspecify.annotations.NullMarked;
