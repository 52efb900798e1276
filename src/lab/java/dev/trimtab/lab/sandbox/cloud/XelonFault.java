package dev.trimtab.lab.sandbox.cloud;

import java.util.Map;

/** What Xelon's stand-in does in place of answering a request properly. */
public sealed interface XelonFault {
    /** Answers so, and changes nothing. */
    record Answers(int status, String body, Map<String, String> headers) implements XelonFault {
        public Answers(int status, String body) {
            this(status, body, Map.of());
        }
    }

    /** Carries the request out, and answers with this status all the same. */
    record ActsAndAnswers(int status) implements XelonFault {}

    /** Carries the request out, and never answers. */
    record ActsAndHangs() implements XelonFault {}

    /** Neither carries it out nor answers. */
    record Hangs() implements XelonFault {}
}
