package dev.trimtab.scaler.nodes.group;

/** What became of a change to a group. */
public sealed interface ChangeResult {
    /** The provider accepted it, and every later refresh reflects it. */
    record Done() implements ChangeResult {}

    /** It did not take effect. */
    record Refused(ProviderError error) implements ChangeResult {}

    /** It was not sent: we only observe, or do not lead. */
    record Withheld(String why) implements ChangeResult {}

    /** It did not take effect, and the group is not to blame: a call that must come first failed, or we were throttled. */
    record Postponed(String why) implements ChangeResult {}

    /**
     * It was sent, and may have taken effect. That is no failure and no reason to send it again: refreshes count it
     * as done until the provider has found out.
     */
    record Unknown(String why) implements ChangeResult {}

    /** An order that is sent in parts was accepted up to this target, and the rest was refused or withheld. */
    record Partial(int target, ChangeResult rest) implements ChangeResult {}

    static ChangeResult refused(String code, String message) {
        return new Refused(ProviderError.other(code, message));
    }

    static ChangeResult conflict(String message) {
        return new Refused(new ProviderError("Conflict", message, true));
    }

    /** Why it is not known to be done; empty if it is. */
    default String problem() {
        return switch (this) {
            case Done _ -> "";
            case Refused(ProviderError error) -> error.message();
            case Withheld(String why) -> why;
            case Postponed(String why) -> why;
            case Unknown(String why) -> why;
            case Partial partial -> partial.rest().problem();
        };
    }
}
