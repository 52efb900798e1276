package dev.trimtab.nodes.up;

import com.google.common.math.LongMath;
import dev.trimtab.model.BadInput;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A user's regular expression, which cannot stall a pass however much it backtracks. */
final class BoundedPattern {
    private static final int LONGEST = 512;
    private static final long MOST_BRANCHES = 10_000;
    private static final long MOST_READS = 2_000_000;
    private static final long MOST_STEPS = 100_000_000;
    private static final Pattern REPEAT_OF_NO_CHARACTER =
            Pattern.compile("(?:^|[)}^$|(*+?]|\\\\[ABGZbz\\d])\\{(\\d{1,10})");

    private final Pattern pattern;
    private final long reads;

    /** Throws {@link BadInput}. */
    BoundedPattern(String regex) {
        if (regex.length() > LONGEST) {
            throw new BadInput("a pattern is longer than " + LONGEST + " characters");
        }
        long branches = branches(regex);
        if (branches > MOST_BRANCHES) {
            throw new BadInput("'" + regex + "' has too many groups, alternatives and repeats");
        }
        reads = Math.min(MOST_READS, MOST_STEPS / branches);
        try {
            pattern = Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new BadInput("'" + regex + "' is not a regular expression: " + e.getDescription(), e);
        }
    }

    /** Unanchored. Throws {@link BadInput} if the search takes too many steps. */
    boolean foundIn(String text) {
        return pattern.matcher(new Metered(text)).find();
    }

    /** Reads are counted as they happen. This bounds the work between two of them, which matches of nothing can do. */
    private static long branches(String regex) {
        long branches = 1;
        for (String part : regex.split("\\(", -1)) {
            branches = LongMath.saturatedMultiply(
                    branches, 2 + part.chars().filter(c -> c == '|').count());
        }
        Matcher repeat = REPEAT_OF_NO_CHARACTER.matcher(regex);
        while (repeat.find()) {
            branches = LongMath.saturatedMultiply(branches, Math.max(1, Long.parseLong(repeat.group(1))));
        }
        return branches;
    }

    private final class Metered implements CharSequence {
        private final String text;
        private long left = reads;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (--left < 0) {
                throw new BadInput("'" + pattern + "' backtracks too much on '" + text + "'");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
