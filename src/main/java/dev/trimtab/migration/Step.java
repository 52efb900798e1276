package dev.trimtab.migration;

import dev.trimtab.actuation.Patch;

/** What cleaning up does to one object. Each text is a phrase that follows the object's name. */
sealed interface Step {
    record Delete() implements Step {}

    record Edit(Patch patch, String what) implements Step {}

    record Leave(String why) implements Step {}
}
