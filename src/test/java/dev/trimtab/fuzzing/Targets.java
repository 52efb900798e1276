package dev.trimtab.fuzzing;

import dev.trimtab.cli.FlagsTarget;
import dev.trimtab.scaler.vertical.live.AdmissionTarget;

/** The parsers that are fuzzed, by the name of their folder in the corpus. */
public final class Targets {
    private Targets() {}

    /** Jazzer calls this. */
    public static void fuzzerTestOneInput(byte[] input) {
        run(System.getProperty("target"), input);
    }

    static void run(String name, byte[] input) {
        switch (name) {
            case "quantity" -> Parsers.quantity(input);
            case "duration" -> Parsers.duration(input);
            case "selector" -> Parsers.selector(input);
            case "pod" -> Parsers.pod(input);
            case "node" -> Parsers.node(input);
            case "flags" -> FlagsTarget.flags(input);
            case "admission" -> AdmissionTarget.admission(input);
            default -> throw new IllegalArgumentException("There is no target " + name);
        }
    }
}
