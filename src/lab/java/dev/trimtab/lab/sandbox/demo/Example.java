package dev.trimtab.lab.sandbox.demo;

import java.util.List;

/** One file of {@code deploy/examples}, and the story that it tells. */
interface Example {
    /** What it needs of the controller: where things are, and shorter waits. */
    List<String> flags();

    /** Sets up what must exist before the controller starts. */
    default void prepare() {}

    /** Returns what was verified, as a sentence. Throws {@link Failure} if anything else happened. */
    String play();
}
