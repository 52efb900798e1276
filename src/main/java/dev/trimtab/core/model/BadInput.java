package dev.trimtab.core.model;

/** A fault in what the user gave. The message names the flag, file, line or field; a command exits with status 2. */
public final class BadInput extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public BadInput(String message) {
        super(message);
    }

    public BadInput(String message, Throwable cause) {
        super(message, cause);
    }
}
